"""Draws from the posterior over graphs and their weights."""
