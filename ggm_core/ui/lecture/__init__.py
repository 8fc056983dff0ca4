"""The parts of the lecture pages."""
