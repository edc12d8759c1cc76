"""What the Help menu offers."""
