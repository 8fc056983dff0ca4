"""Printing a Markdown table, a row as soon as it is measured."""

from math import floor, log10


def header(*titles: str) -> None:
    row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|", flush=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def figure(value: float, digits: int = 2) -> str:
    """At least ``digits`` significant digits, and no exponent."""
    return f"{value:,.{max(0, digits - 1 - floor(log10(abs(value) or 1)))}f}"
