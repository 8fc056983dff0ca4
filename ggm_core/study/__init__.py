"""A user's work as a value, and its saved form."""
