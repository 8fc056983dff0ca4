"""Distributions and graphs: the mathematics that needs no data."""
