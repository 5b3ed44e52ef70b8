"""Errors and warnings."""

from __future__ import annotations

import inspect
import os
import warnings


class Error(Exception):
    """A fault in a script, an expression or an input. As a string it is what the command would show.

    If the fault has no place, `file` is "" and `line` and `column` are 0. `others` are the faults found with it.
    """

    def __init__(
        self, text: str, message: str = "", file: str = "", line: int = 0, column: int = 0, hint: str = ""
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.file = file
        self.line = line
        self.column = column
        self.hint = hint
        self.others: list[Error] = []

    def __str__(self) -> str:
        return "\n".join([self.args[0], *map(str, self.others)])


class ProcessError(Error):
    """The sdc process has ended or could not start. Its sessions are lost; a new session starts another."""


class Notice(UserWarning):
    """Something that is worth a line but is no error, such as a fit that ends on a bound."""


def warn(message: str) -> None:
    """Gives a notice, at the line that has called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)
