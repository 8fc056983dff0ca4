"""What is learned from a fit: the node statistics, and one file for each analysis."""
