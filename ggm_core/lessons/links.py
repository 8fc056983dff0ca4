"""Limits of a model built by hand."""

MOST_NODES = 30
LONGEST_NAME = 40
