"""Where in a sheet the table is: its columns, its header, its rows, or the matrix that it holds."""
