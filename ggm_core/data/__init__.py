"""From a file to a Dataset, and from a Dataset to correlations."""
