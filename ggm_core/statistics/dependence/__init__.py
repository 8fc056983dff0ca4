"""Rows that follow each other in time or come from the same person: noticing that, and allowing for it."""
