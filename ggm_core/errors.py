"""The one family of errors that the package raises for input it cannot use."""

from typing import Any

from ggm_core.text import Message


class GGMError(ValueError):
    """A refusal with a ``code`` and ``details``, so that either language can show it.

    The sentence is the catalogue's ``error.<code>``. It names the cause, the place and the remedy.

    >>> error = GGMError("unknown_variable", name="z", known=["x", "y"])
    >>> error.code, str(error)
    ('unknown_variable', 'There is no variable “z”. Choose from: x, y.')
    """

    def __init__(self, code: str, /, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    @property
    def message(self) -> Message:
        return Message(f"error.{self.code}", self.details)

    def text(self, language: str = "en") -> str:
        return self.message.text(language)

    def __str__(self) -> str:
        return self.text()
