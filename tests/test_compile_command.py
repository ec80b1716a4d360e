from gamelib.__main__ import _main


def test_rules_that_are_not_compiled_are_not_called_ready(monkeypatch, capsys):
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    _main(["compile"])
    said = capsys.readouterr().out
    assert said.count("GAMELIB_INTERPRET is set") == 3
    assert "ready" not in said
