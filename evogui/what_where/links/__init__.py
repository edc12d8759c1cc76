"""The pictures of the rules for links: development, inherited limits and pruning."""
