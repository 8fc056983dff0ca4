"""From a Dataset to a Fit, by any of the declared methods."""
