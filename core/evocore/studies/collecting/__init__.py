"""A class's hand-ins as one experiment: finding them, reading and replaying them, and tabulating what they hold."""
