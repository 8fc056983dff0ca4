"""The lecture's nine topics as values: what can be set, what is drawn for it, and what is asked.

A topic is one module with a ``LESSON``. Its prose is in ``text/<language>/lessons/``.
"""
