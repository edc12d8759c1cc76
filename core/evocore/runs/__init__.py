"""One run of any experiment: its branches, checkpoints, snapshots and tables."""
