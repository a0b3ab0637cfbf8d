import io
import json
import zipfile

import pytest
from support.sources import source

from puzzlewright.errors import InputError
from puzzlewright.folders import games_named
from puzzlewright.games import locate
from puzzlewright.language import CompileError, compile_game, read_source

GAME = source(
    "[> player | é] -> [> player | > é] (push)",
    prelude="title “Café” – €5",
    objects="crate é\nred\n00000\n(a note)" + "\n00000" * 4,
    layers="crate",
    levels="pé.\n(a note)\n...",
)

PAGE = (
    '<!DOCTYPE html>\n<title>sourceCode="no"</title><script>const sourceCode={};compile(sourceCode)</script>'
)


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return archive.getvalue()


FILES = {
    "page that compiles a literal": f"<html><script>compile(-1, {json.dumps(GAME)})</script>".encode(),
    "zip of a page": zipped({"old.txt": source(), "index.html": PAGE.format(json.dumps(GAME))}),
    "zip of a folder": zipped({"a/README.txt": "Hello", "a/game.txt": GAME, "__MACOSX/._game.txt": source()}),
    "crlf": GAME.replace("\n", "\r\n").encode(),
    "cr": GAME.replace("\n", "\r").encode(),
    "bom": GAME.encode("utf-8-sig"),
    "utf-16-le": ("\ufeff" + GAME.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + GAME).encode("utf-16-be"),
    "windows-1252": GAME.encode("cp1252"),
    "trailing blanks": GAME.replace("\n", " \t\n").encode(),
    "exported page": PAGE.format(json.dumps(GAME)).encode(),
    "exported page, unescaped": PAGE.format(json.dumps(GAME, ensure_ascii=False)).encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_reads_as_the_clean_file(form, tmp_path):
    path = tmp_path / "my [game] ü*.txt"
    path.write_bytes(FILES[form])
    assert read_source(path) == GAME


@pytest.mark.parametrize("text", [GAME.upper(), GAME.rstrip(), "\ufeff" + GAME.replace("\n", "\r\n")])
def test_text_compiles_like_the_clean_text(text):
    game, clean = compile_game(text), compile_game(GAME)
    assert (game.objects, game.rules, game.screens) == (clean.objects, clean.rules, clean.screens)
    assert game.diagnostics == ()


@pytest.mark.parametrize("text", ["Ã©", "§ = ¶ and ½", "▓▒░" * 50, "猫", '<meta charset="koi8-r"> é'])
def test_valid_utf8_is_always_read_as_utf8(text, tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes(f"({text})".encode())
    assert read_source(path) == f"({text})"


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FILES["utf-16-le"])))
    assert read_source("-") == GAME


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (bytes(range(256)), "binary"),
        (GAME.encode("utf-16-le"), "save it as UTF-8"),
        (zipped({"a.txt": GAME, "b.xsb": "#####\n#@$.#\n#####"}), "holds 2 games"),
        (zipped({"notes.txt": "Hello"}), "holds no game"),
        (zipped({"a.txt": GAME})[:-30], "damaged"),
        (zipped({"a.txt": " " * 40_000_000}), "past the limit"),
        (b"%!PS-Adobe-3.0", "PostScript"),
        (b"<html><p>Hello</p>", "holds no game"),
        (b'<html><script>sourceCode="cut off', "holds no game"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_game_is_refused_with_the_cause(data, words, tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes(data)
    with pytest.raises(CompileError, match=words):
        read_source(path)


@pytest.mark.parametrize("name", ["missing.txt", ".", "nul\0"])
def test_an_unreadable_path_is_an_input_error(name, tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_source(tmp_path / name)


def test_a_folder_gives_its_games_in_every_form(tmp_path):
    files = {"a.ps": GAME.encode(), "b.zip": FILES["zip of a page"], "c.ps": b"%!PS", "d.zip": zipped({})}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert games_named(str(tmp_path)) == [str(tmp_path / "a.ps"), str(tmp_path / "b.zip")]


@pytest.mark.parametrize("address", ["https://example.com/play.html?p=" + "a" * 300, "example.org/game"])
def test_a_web_address_gets_advice(address):
    with pytest.raises(InputError, match=r"web address.*save the page"):
        locate(address)


def test_the_words_of_dialects_are_free_as_names_and_in_text():
    game = compile_game(
        source(
            "[tags] -> [goto] message [a] goto copy: -> quit",
            prelude="title sprite_size\n(sprite_size 8)",
            objects="tags\nred\n\ngoto :\nred",
            legend="\n".join(f"{letter} = a" for letter in "setion"),
            layers="tags\ngoto",
            levels="message section two\nsection",
        )
    )
    assert game.diagnostics == ()
