"""What experiments' views share. A view is a pure function from a `Scene` to a plot. No Qt."""
