"""Looking into plots: readouts, the shared zoom and crosshair, and the choice of curves."""
