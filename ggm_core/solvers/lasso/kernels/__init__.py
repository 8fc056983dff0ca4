"""The lasso's compiled loops."""
