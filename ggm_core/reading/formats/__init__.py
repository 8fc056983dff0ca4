"""One module for each kind of file. Each gives raw cells and knows nothing of variables."""
