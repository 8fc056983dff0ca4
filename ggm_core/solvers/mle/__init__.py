"""The maximum likelihood fit of a given graph."""
