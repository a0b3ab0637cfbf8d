import asyncio
import re

import pytest
from lsprotocol import types
from support.edited_games import CAVE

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


async def test_a_level_is_played_only_as_it_is_saved(editor, client):
    await editor.write(CAVE)
    play = [each.command for each in await editor.ask("codeLens") if each.command.title == "Play this level"][
        1
    ]
    assert list(play.arguments) == [editor.uri, 2]
    await client.workspace_execute_command_async(types.ExecuteCommandParams(play.command, play.arguments))
    assert "Save it" in client.messages[-1].message
