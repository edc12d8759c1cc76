"""The Class page: all hand-ins at once, and any one of them live."""
