"""The search for the graph with the best extended BIC."""
