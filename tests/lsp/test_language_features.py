import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from support.edited_games import CAVE, TAGGED

from puzzlewright.lsp.colors import TOKEN_TYPES

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("right", "wrong", "marked", "title"),
    [
        ("(😀İ) Crate", "(😀İ) Crat", "Crat", "Change Crat to Crate"),
        ("Box ] -> [ > Player | > Box", "Boxx ] -> [ > Player | > Boxx", "Boxx", "Change Boxx to Box"),
        ("[ > Player | Box", "[ >Player | Box", ">Player", "Change >Player to > Player"),
        (
            "background_color",
            "backgrund_color",
            "backgrund_color",
            "Change backgrund_color to background_color",
        ),
        ("yellow", "yelow", "yelow", "Change yelow to yellow"),
        (" Crate, Ящик", " Crate", "Ящик", "Put Ящик on the layer of Player"),
        ("\nя = Ящик", "", "я", "Add я = Ящик to the legend"),
    ],
)
async def test_a_mistake_is_marked_and_its_fix_mends_it(editor, right, wrong, marked, title, newline):
    assert not await editor.write(CAVE.replace("\n", newline))
    diagnostics = await editor.write(CAVE.replace(right, wrong).replace("\n", newline))
    found = next(each for each in diagnostics if editor.under(each.range) == marked)
    actions = await editor.ask("codeAction", range=found.range, context=types.CodeActionContext([found]))
    fixed = editor.edited(next(action for action in actions if action.title == title).edit)
    assert not await editor.write(fixed)
    assert fixed.count("\n") == fixed.count(newline)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "unusable-file"),
        ("a\0b", "unusable-file"),
        ("<html>", "unusable-file"),
        (CAVE + "\n" + "." * 250_001, "too-large"),
        ("OBJECTS\nCOLLISIONLAYERS\n" + "? !\n" * 600, "too-many-errors"),
        ("#####\n#@$ #\n#####", "sokoban-boxes"),
    ],
    ids=range(6),
)
async def test_a_text_that_cannot_be_read_gets_a_diagnostic_and_the_server_goes_on(editor, text, code):
    assert (await editor.write(text))[-1].code == code
    assert await editor.ask("hover", position=types.Position(0, 9)) is None
    assert await editor.ask("documentColor") is not None
    assert not await editor.write("\ufeff" + CAVE)


@pytest.mark.parametrize(
    ("game", "after", "typed", "offered", "withheld"),
    [
        (CAVE, "darkblue", "run_", "run_rules_on_level_start", "title"),
        (CAVE, "darkblue", "text_color ", "lightgreen", "Crate"),
        (CAVE, "darkblue", "color_palette a", "amiga", "red"),
        (CAVE, "green\n", "Gem\nred da", "darkred", "Crate"),
        (CAVE, "LEGEND", "x = ", "Crate", "Box"),
        (CAVE, "LEGEND", "x = Crate or Wall ", "or", "and"),
        (CAVE, "SOUNDS", "end", "endlevel", "move"),
        (CAVE, "SOUNDS", "Crate ", "cantmove", "endlevel"),
        (CAVE, "SOUNDS", "Crate move ", "horizontal", "move"),
        (CAVE, "COLLISIONLAYERS", "Wall, Я", "Ящик", "@"),
        (CAVE, "RULES", "late ", "horizontal", "late"),
        (CAVE, "RULES", "[ Wall | ", "moving", "randomdir"),
        (CAVE, "RULES", "[>  Pl", "Player", "moving"),
        (CAVE, "RULES", "late [ ", "no", "moving"),
        (CAVE, "RULES", "[ Wall ] -> [ ", "randomdir", "win"),
        (CAVE, "RULES", "[ Wall ] -> [ ] again s", "sfx0", "sfx1"),
        (CAVE, "RULES", "[ Wall ] -> message ", None, "win"),
        (CAVE, "RULES", "(why\n[ ", None, "Wall"),
        (CAVE, "WINCONDITIONS", "all Box ", "on", "Box"),
        (CAVE, "WINCONDITIONS", "all Box on ", "Target", "all"),
        (CAVE, "LEVELS", "me", "message", "Wall"),
        (TAGGED, "RULES", "[ Crate:s", "Crate:small", "gosub"),
        (TAGGED, "RULES", "[ Mark ] -> gosub ", "Grow", "Mark"),
        (TAGGED, "OBJECTS", "Gem; ", "red", "rot:"),
        (TAGGED, "LEVELS", "goto ", "First", "message"),
    ],
    ids=lambda value: "" if value in (CAVE, TAGGED) else None,
)
async def test_completion_knows_its_place(editor, game, after, typed, offered, withheld):
    await editor.write(game.replace(after, f"{after}\n{typed}", 1))
    labels = [item.label for item in await editor.ask("completion", position=editor.at(f"{after}\n{typed}‸"))]
    assert (offered in labels if offered else not labels) and withheld not in labels


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("Player, W‸all", ["layer 3 of 3", "`Player`, `Crate`, `Ящик`", "\n⬜      ⬜\n"]),
        ("| B‸ox", ["a property: `Crate` or `Ящик`"]),
        ("#p‸*.o", ["`*` is `Crate`"]),
        ("-‸> [", ["4 rules", "down [ down Player | Box ] -> [ down Player | down Box ] sfx0"]),
        ("l‸ate", ["after objects have moved", "late down [ Target Crate ] [ Ящик ] -> message"]),
        ("a‸ll Target", ["every cell"]),
    ],
)
async def test_hover(editor, place, words):
    await editor.write(CAVE)
    text = (await editor.ask("hover", position=editor.at(place))).contents.value
    assert [each for each in words if each not in text] == []


@pytest.mark.parametrize(
    ("game", "use", "declaration", "uses"),
    [
        (CAVE, "(😀İ) Cr‸ate", "\n‸Crate\n", 7),
        (CAVE, "#‸я..", "‸я = ", 1),
        (CAVE, "] sf‸x0", "‸sfx0 456", 1),
        (TAGGED, "gosub G‸row", "subroutine ‸Grow", 1),
        (TAGGED, "| Crate:b‸ig", "‸Crate:Size;", 1),
        (TAGGED, "goto ‸First", "section ‸First", 1),
        (TAGGED, "\n‸Size [", "‸Size =", 1),
    ],
    ids=range(7),
)
async def test_definition_and_references(editor, game, use, declaration, uses):
    await editor.write(game)
    assert (await editor.ask("definition", position=editor.at(use))).range.start == editor.at(declaration)
    found = await editor.ask("references", position=editor.at(use), context=types.ReferenceContext(False))
    assert len(found) == uses and len({editor.under(each.range) for each in found}) == 1


@pytest.mark.parametrize(
    ("game", "place", "new", "expected"),
    [
        (CAVE, "* = Cr‸ate", "Barrel", CAVE.replace("Crate", "Barrel")),
        (CAVE, "Ящ‸ик", "Chest", CAVE.replace("Ящик", "Chest")),
        (CAVE, "‸* =", "$", CAVE.replace("*", "$")),
        (CAVE, "Pl‸ayer", "Hero", CAVE.replace("Player", "Hero").replace("Hero p", "Hero Player p")),
        (TAGGED, "[ Sp‸ot", "Dot", TAGGED.replace("Spot", "Dot")),
        (TAGGED, "Cr‸ate:big", "Box", TAGGED.replace("Crate", "Box")),
        (TAGGED, "Crate:sm‸all", "tiny", TAGGED.replace("small", "tiny")),
        (TAGGED, "S‸ize =", "Bulk", TAGGED.replace("Size", "Bulk")),
        (TAGGED, "gosub ‸Grow", "Swell", TAGGED.replace("Grow", "Swell")),
    ],
    ids=range(9),
)
async def test_rename_changes_the_name_and_nothing_else(editor, game, place, new, expected):
    await editor.write(game)
    assert editor.edited(await editor.ask("rename", position=editor.at(place), new_name=new)) == expected


async def test_rename_reaches_a_rule_that_is_half_typed(editor):
    await editor.write(CAVE.replace("RULES", "RULES\n[ Wall ] ] Crate | ->"))
    edit = await editor.ask("rename", position=editor.at("Cr‸ate"), new_name="Barrel")
    assert editor.edited(edit) == editor.text.replace("Crate", "Barrel")


@pytest.mark.parametrize(
    ("place", "new", "words"),
    [
        ("Cr‸ate", "wall", "already defined on line 9"),
        ("Cr‸ate", "big box", "cannot be a name"),
        ("Cr‸ate", "moving", "the game would change"),
        ("‸* =", "star", "one character"),
    ],
)
async def test_a_rename_that_would_change_the_game_is_refused(editor, place, new, words):
    await editor.write(CAVE)
    with pytest.raises(JsonRpcException, match=words):
        await editor.ask("rename", position=editor.at(place), new_name=new)


async def test_outline_and_folds(editor):
    await editor.write(CAVE)
    sections = {each.name: each for each in await editor.ask("documentSymbol")}
    names = {name: [child.name for child in each.children] for name, each in sections.items()}
    assert names["OBJECTS"] == ["Background", "Wall", "Player", "Crate", "Ящик", "Target"]
    assert (names["RULES"], names["LEVELS"]) == (["push"], ["Level 1", "Level 2"])
    lines = CAVE.split("\n")
    folds = {(lines[each.start_line], lines[each.end_line]) for each in await editor.ask("foldingRange")}
    assert folds >= {("Wall #", "00000"), ("SOUNDS", "sfx0 456"), ("#p.o*#", "#я...#")}


async def test_semantic_colours(editor, client):
    await editor.write(CAVE)
    data, line, column, seen = (await editor.ask("semanticTokens/full")).data, 0, 0, set()
    for down, across, length, kind in zip(*(data[start::5] for start in range(4)), strict=True):
        line, column = line + down, across + (0 if down else column)
        where = types.Range(types.Position(line, column), types.Position(line, column + length))
        seen.add((editor.under(where), TOKEN_TYPES[kind]))
    assert seen >= {
        *[("Box", "enum"), ("Ящик", "variable"), ("(😀İ)", "comment"), ("or two)", "comment")],
        *[
            ("late", "keyword"),
            ("A crate is home", "string"),
            ("Cave 😀 İ", "string"),
            ("RULES", "namespace"),
        ],
    }


async def test_swatches_and_their_spellings(editor):
    await editor.write(CAVE)
    swatches = {editor.under(each.range): each for each in await editor.ask("documentColor")}
    assert set(swatches) == {"darkblue", "black", "#888", "white", "yellow", "brown", "red", "green"}
    for written, expected in (("#888", ["#888888"]), ("black", ["black", "#000000"])):
        spellings = await editor.ask(
            "colorPresentation", color=swatches[written].color, range=swatches[written].range
        )
        assert [each.label for each in spellings] == expected
