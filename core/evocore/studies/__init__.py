"""Many runs at once: batches, sweeps and the reproduction of the papers."""
