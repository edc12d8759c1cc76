"""What a network has to learn: a boundary of some family, a painting, or a table of points."""
