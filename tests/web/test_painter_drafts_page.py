"""No edit loses a draft or gives it to another level, and what is saved is what is shown."""

import json

import pytest
from playwright.sync_api import expect
from support.page import expect_board, start
from support.painter import centre, expect_file, keys, paint
from support.web import game_text, wait_until

pytestmark = pytest.mark.slow

# Two tabs paint, reload and are told of new versions, at random. Returns the first broken promise, or null.
RANDOM_EDITS = """async (seed) => {
  const { Drafts } = await import("/static/workbench/drafts.js");
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const [key, painted, gone] = [`game ${seed}`, new Map(), []];
  let serial = 0;
  // Every level has the same board, so that only its id tells it apart.
  const fresh = () => ({ id: `level ${serial++}`, layout: "same" });
  const levels = [fresh(), fresh()];
  const board = { width: 1, height: 1, stacks: [["floor"]], cells: [0] };
  const tell = (tab) => tab.setEdition({ key, levels: [...levels], renamed: {} }) ?? tab;
  const open = () => tell(new Drafts({ request: async () => ({ draft: board }) }));
  const tabs = [open(), open()];
  for (let step = 0; step < 200; step++) {
    const [own, at] = [random(2), random(levels.length)];
    const edits = [
      async () => {
        const sheet = await tabs[own].open(at + 1);
        sheet.change({ ...sheet.draft, cells: [[`paint ${step}`]] });
        tabs[own].keep(sheet);
        painted.set(levels[at].id, `paint ${step}`);
      },
      () => levels.splice(at, 0, fresh()),
      () => levels.length > 1 && gone.push(...levels.splice(at, 1)),
      () => levels.splice(at, 0, ...gone.splice(random(gone.length + 1), 1)),
      () => levels.splice(random(levels.length), 0, ...levels.splice(at, 1)),
      () => (tabs[own] = open()),
    ];
    await edits[random(edits.length)]();
    const place = (id) => levels.findIndex((level) => level.id === id) + 1;
    const wanted = [...painted].map(([id, paint]) => [id, paint, place(id)].join()).sort().join(";");
    for (const tab of tabs.map(tell)) {
      const row = ({ id, draft, level, isApart }) => [id, draft.cells[0][0], isApart ? 0 : level].join();
      const found = tab.unsaved.map(row).sort().join(";");
      if (found !== wanted) return { step, found, wanted };
    }
  }
  return null;
}"""


def erase(page, x, y):
    page.mouse.click(*centre(page, x, y), button="right")


def test_drafts_stay_with_their_levels_through_any_edits(serve, visit):
    page = visit(serve(game_text("P*O")))
    for seed in range(1, 11):
        assert page.evaluate(RANDOM_EDITS, seed) is None


def test_a_draft_waits_apart_while_its_level_is_out_of_the_file(serve, visit):
    server = serve(game_text("P*..O", "P*O##"))
    page = paint(start(visit(server)))
    name = page.locator("#sheet-name")
    erase(page, 1, 0)
    server.save(game_text("P*O##"))
    expect(name).to_have_text("Draft")
    server.save(game_text("P*O##", "P*..O"))
    expect(name).to_have_text("Level 2")
    expect_board(page, "P...O")

    page.locator("#copy-level").click()
    expect(name).to_have_text("Level 3")
    erase(page, 0, 0)
    page.locator("#undo-edit").click()
    expect(name).to_have_text("Draft")
    page.reload()
    expect(page.locator("#verdicts .unsaved")).to_have_count(1)
    page.locator("#apart button").click()
    expect_board(page, "....O")
    page.locator("#save").click()
    expect_file(server, "P*O##", "P*..O", "....O")
    expect(page.locator("#apart button")).to_have_count(0)


def test_a_draft_outlasts_a_renamed_object_and_a_lost_one(serve, visit):
    server = serve(game_text("P*.FO"))
    page = paint(start(visit(server)))
    erase(page, 0, 0)
    server.save(text := game_text("P*..O").replace("Crate", "Box").replace("P*..O", "P*.FO"))
    wait_until(lambda: page.get_by_role("button", name="box", exact=True).count())
    expect_board(page, ".*.FO")
    text = text.replace("Flag\n#ffff00\n", "").replace("F = Flag\n", "").replace(", Flag", "")
    server.save(text := text.replace("P*.FO", "P*..O"))
    expect(page.locator("#sheet-note")).to_contain_text("no longer has flag")
    # Until the page has read the level anew, the server refuses a save that would overwrite it.
    expect(page.locator("#sheet-note")).to_contain_text("has changed in the file")
    keys(page, "Control+s")
    wait_until(lambda: server.path.read_text().count(".*..O") == 1)


def test_a_draft_of_the_last_release_is_found_again(serve, visit, tab):
    server = serve(game_text("P*O", "P*.O"))
    edition = tab(server, "workbench").next("edition")
    stacks = [["background", name] for name in ("player", "crate", "wall", "target")]
    saved = {"width": 4, "height": 1, "stacks": [*stacks, ["background"]], "cells": [0, 1, 4, 3]}
    entry = {"id": "old", "level": 1, "layout": edition["levels"][1]["layout"], "saved": saved, "locked": []}
    entry["draft"] = {**saved, "cells": [0, 1, 2, 3]}
    page = visit(server)
    page.evaluate(
        "([key, text]) => localStorage.setItem(key, text)",
        [f"workbench drafts {edition['key']}", json.dumps({"old": entry})],
    )
    page.reload()
    expect(page.locator("#verdicts > li").nth(1)).to_contain_text("unsaved")


def test_saving_a_suggestion_saves_what_is_shown_and_a_level_passes_its_twin(serve, visit):
    server = serve(game_text("######/#P*O.#/######", "P*.O"))
    page = paint(start(visit(server)))
    page.locator("#tighten").click()
    expect(page.locator("#sheet-name")).to_have_text("Suggestion")
    keys(page, "Control+s")
    expect_file(server, tight := "######/#P*O##/######", "P*.O")
    page.locator("#copy-level").click()
    expect(page.locator("#sheet-name")).to_have_text("Level 2")
    page.locator("#verdicts > li > button").first.click()
    for level in (1, 2):
        expect(page.locator("#sheet-name")).to_have_text(f"Level {level}")
        page.locator("#move-later").click()
    expect_file(server, tight, "P*.O", tight)


@pytest.mark.parametrize("width", [600, 760])
def test_the_board_is_in_view_in_a_narrow_window(serve, visit, width):
    page = start(visit(serve(game_text(*["P*O"] * 30)), viewport={"width": width, "height": 700}))
    expect(page.locator("#verdicts > li")).to_have_count(30)
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    expect(paint(page).locator("#board")).to_be_in_viewport(ratio=0.99)
