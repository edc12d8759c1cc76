"""What the window does for its pages and panels, which see it only as a `Host`."""
