"""What an experiment is, what all experiments share, and the catalogue of those that are installed."""
