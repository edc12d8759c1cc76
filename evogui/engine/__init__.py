"""The worker thread and the runs that it owns. No Qt."""
