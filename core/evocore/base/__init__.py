"""What everything needs: errors, the log, limits, files, typed numbers and the version. No NumPy and no numba."""
