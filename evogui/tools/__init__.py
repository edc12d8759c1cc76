"""The pages and panels that serve every experiment, and what an experiment's own pages are made of."""
