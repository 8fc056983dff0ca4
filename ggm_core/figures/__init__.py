"""Pictures as returned values: panels of plain data, and the scripts in ``web/`` that draw them."""
