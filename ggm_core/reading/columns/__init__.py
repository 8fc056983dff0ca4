"""Which columns are variables, and what their cells mean."""
