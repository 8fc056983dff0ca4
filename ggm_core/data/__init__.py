"""Containers for a table that has been read, and the bundled examples."""
