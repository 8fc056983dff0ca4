"""The calls of the libraries for binary formats. They run in isolation, import little and give plain data."""
