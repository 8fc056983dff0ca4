"""What is asked of a graph once it is estimated: how sure it is, what matters in it, how groups differ."""
