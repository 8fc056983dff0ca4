"""The compiled loops of a graph's fit."""
