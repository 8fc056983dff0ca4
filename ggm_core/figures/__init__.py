"""Pictures as returned values: Plotly figures as plain dicts, pyvis networks, and panels that hold them."""
