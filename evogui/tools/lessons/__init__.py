"""Guided lessons: Markdown files that drive the window. Reading and checking one needs no Qt."""
