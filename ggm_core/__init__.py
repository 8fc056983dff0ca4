"""Gaussian graphical models: the mathematics behind the dashboard.

Each name is imported when first used, so a lesson never waits for pandas or Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
