"""From a Dataset to the Sample that a method is given."""
