"""Who descends from whom. No run stores that: it is found by replay."""
