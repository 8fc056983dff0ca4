"""Distributions and graphs: the mathematics that needs no data."""

from ggm_core.model import toys as toys
