"""Bytes to text."""

from charset_normalizer import from_bytes

from ggm_core.errors import GGMError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the name of its encoding."""
    # Symbols and digits count as "mess" to the library, so no table is refused for its amount of them.
    best = from_bytes(raw, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=10).best()
    if best is None:
        raise GGMError("wrong_encoding", encoding=encoding) if encoding else GGMError("not_a_table")
    return str(best).removeprefix("\ufeff"), best.encoding.replace("_", "-")
