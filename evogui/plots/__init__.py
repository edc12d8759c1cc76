"""Plots as plain data, laid out by one piece of code for the screen and for files. No Qt.

`data` says what a plot shows. `figure.save_figure` writes a `Sheet` of them, and is alone in importing matplotlib.
"""
