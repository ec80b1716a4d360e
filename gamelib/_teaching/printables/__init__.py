"""The games on paper: a PDF for each, with its rules, boards and pieces."""

import io
from collections.abc import Iterable
from pathlib import Path

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages

from gamelib._teaching.printables import terzetto, tricole, triplets
from gamelib._teaching.printables.page import Page

GAMES = {"Triplets": triplets.pages, "Terzetto": terzetto.pages, "Tricole": tricole.pages}


def printable_files() -> dict[Path, bytes]:
    """Each PDF by its name. They are the same bytes every time."""
    # The user's own settings could crop the page. Type 42 keeps the text searchable.
    with matplotlib.style.context(["default", {"pdf.fonttype": 42}]):
        return {Path(f"{name.lower()}.pdf"): _bind(name, pages()) for name, pages in GAMES.items()}


def _bind(title: str, pages: Iterable[Page]) -> bytes:
    file = io.BytesIO()
    with PdfPages(file, metadata={"Title": title, "CreationDate": None}) as pdf:
        for page in pages:
            pdf.savefig(page.figure)
    return file.getvalue()
