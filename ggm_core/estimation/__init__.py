"""From a covariance matrix to a graph and a fitted model."""
