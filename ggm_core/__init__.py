"""Gaussian graphical models: the mathematics behind the dashboard."""

from ggm_core.errors import GGMError
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph

__all__ = ["GGMError", "Gaussian", "Graph"]
