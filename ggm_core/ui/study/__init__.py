"""The parts of the data pages."""
