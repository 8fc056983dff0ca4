"""The methods, one in each file. docs/extending.md shows how to write one."""

# The manual of release 0.1.0 imports it from here.
from ggm_core.estimation.method import Outcome as Outcome
