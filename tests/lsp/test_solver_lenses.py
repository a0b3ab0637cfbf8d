import asyncio
import re
import sys

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig
from support.edited_games import CAVE

from puzzlewright.web import handover

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def remarks(editor):
    lines = editor.text.split("\n")
    lenses = await editor.ask("codeLens")
    return {lines[each.range.start.line]: each.command.title for each in lenses if ":" in each.command.title}


async def settled(editor, is_ready=lambda text: "solving" not in text):
    async with asyncio.timeout(300):
        while not is_ready(str(found := await remarks(editor))):
            await asyncio.sleep(0.05)
    return found


async def test_verdicts_follow_the_text_and_the_records(editor):
    game = CAVE.replace("#p.o*#\n#я...#", "#p.o*#")
    await editor.write(game)
    found = await settled(editor)
    assert re.fullmatch(
        r"Level 1: solved in 2 moves, shortest · difficulty \d+ · essential: push", found["#p*.o#"]
    )
    assert found["#p.o*#"] == "Level 2: unsolvable"
    assert found["[ > Player | Box ] -> [ > Player | > Box ] sfx0"] == "push: essential to level 1"

    editor.path.with_suffix(".solutions").write_text("format 1\n\nlevel 1: RL\n")
    found = await settled(editor, lambda text: "record" in text)
    assert found["#p*.o#"].startswith("Level 1: record broken")

    # The other level's verdict still holds, so it stays.
    await editor.write(game.replace("#p*.o#", "#p*..o#"))
    found = await remarks(editor)
    assert found.pop("#p.o*#") == "Level 2: unsolvable" and "2 moves" not in str(found)
    assert "solved in 3 moves" in (await settled(editor))["#p*..o#"]

    await editor.write(game.replace("| > Box", "| Box"))
    assert "solved" not in str(await remarks(editor))


async def test_without_lenses_verdicts_are_diagnostics():
    client = await ClientServerConfig([sys.executable, "-m", "puzzlewright", "lsp", "--no-lenses"]).start()
    await client.initialize_session(types.InitializeParams(types.ClientCapabilities()))
    item = types.TextDocumentItem("untitled:1", "puzzlescript", 1, CAVE)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    try:
        async with asyncio.timeout(300):
            while "Level 1: solved in 2 moves" not in str(client.diagnostics):
                await asyncio.sleep(0.05)
        assert {each.severity for each in client.diagnostics[item.uri]} == {types.DiagnosticSeverity.Hint}
    finally:
        await client.shutdown_session()
        await client.stop()


async def test_the_workbench_opens_a_line_in_the_editor(editor, client):
    await editor.write(CAVE)
    assert await asyncio.to_thread(handover.open_line, editor.path, 43, 20)
    await editor.ask("codeLens")
    shown = client.shown_documents[-1]
    assert (shown.uri, shown.selection.start) == (editor.uri, editor.at("(😀İ) ‸Crate"))


async def test_a_level_is_played_only_as_it_is_saved(editor, client):
    await editor.write(CAVE)
    play = [each.command for each in await editor.ask("codeLens") if each.command.title == "Play this level"][
        1
    ]
    assert list(play.arguments) == [editor.uri, 2]
    await client.workspace_execute_command_async(types.ExecuteCommandParams(play.command, play.arguments))
    assert "Save it" in client.messages[-1].message

    editor.path.write_text(CAVE, encoding="utf-8", newline="\r\n")
    asked = []
    with handover.listen_for_levels(lambda *request: asked.append(request) or ""):
        await client.workspace_execute_command_async(types.ExecuteCommandParams(play.command, play.arguments))
    assert asked == [(editor.path.resolve(), 2)]
