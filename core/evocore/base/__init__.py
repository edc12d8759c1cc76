"""What everything needs: errors, limits, files, typed numbers and the version. No NumPy and no numba."""
