"""What the package raises and warns of."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable


class Error(Exception):
    """An input cannot be read, or lacks what was asked for. The text is the command's."""

    __module__ = "cti"


class UsageError(Error, ValueError):
    """An option has a bad value, or cannot go with another."""

    __module__ = "cti"


class InputWarning(UserWarning):
    """An input needed repairs, is damaged, or says less than it seems to."""

    __module__ = "cti"


def warn(texts: Iterable[str]) -> None:
    """Warns from the first line that is outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    for text in texts:
        warnings.warn(text, InputWarning, stacklevel=level)
