"""Which notebooks Jupyter is told to trust."""

import nbformat.sign

from gamelib import __main__ as command_line
from gamelib._teaching import trust
from gamelib._teaching.edition import SOURCE


def test_the_list_of_shipped_notebooks_is_current():
    stale = set(trust.listing(SOURCE)) - set(trust.shipped())
    assert not stale, "run: python -m gamelib._teaching.trust"


def test_only_notebooks_that_are_as_shipped_are_signed(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    folder = tmp_path / "mine"
    (folder / "play").mkdir(parents=True)
    original = (SOURCE / "start_here.ipynb").read_text("utf-8")
    (folder / "start_here.ipynb").write_text(original.replace("Start here", "Begin"), "utf-8")
    (folder / "play" / "triplets.ipynb").write_text("no notebook")
    with_crlf = (SOURCE / "play" / "tricole.ipynb").read_bytes().replace(b"\n", b"\r\n")
    (folder / "play" / "tricole.ipynb").write_bytes(with_crlf)
    command_line._main(["notebooks", str(folder)])
    notary = nbformat.sign.NotebookNotary()
    names = "start_here", "play/tricole", "play/terzetto"
    signed = [notary.check_signature(nbformat.read(folder / f"{n}.ipynb", 4)) for n in names]
    assert signed == [False, True, True]
