"""Speed, memory and accuracy, beside the peers. Run with ``python -m benchmarks [name ...]``."""


class Missing(Exception):
    """A benchmark needs something that is not installed. The message says how to get it."""
