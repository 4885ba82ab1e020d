"""The page of `cti report`."""

from __future__ import annotations

import html
import os
from collections.abc import Sequence

from cti import _job


class Report:
    """A web page that needs no network. A notebook shows it inline.

    Attributes:
        html: The whole page.
        warnings: The sentences that tell of repairs and damage.
        partial: Whether some file could not be read whole.
    """

    __module__ = "cti"

    def __init__(self, page: str, warnings: Sequence[str], partial: bool) -> None:
        self.html = page
        self.warnings = list(warnings)
        self.partial = partial

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file. In a parallel job, rank 0 alone does."""
        if _job.rank() == 0:
            with open(path, "w", encoding="utf-8") as file:
                file.write(self.html)

    def __repr__(self) -> str:
        return f"<cti.Report of {len(self.html):,} characters: show it in a notebook, or call save(path)>"

    def _repr_html_(self) -> str:
        # Without a base, the page's links to its own sections would lead to the notebook's address.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="CTI report" sandbox="allow-scripts" style="width:100%;height:80vh;border:0" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )
