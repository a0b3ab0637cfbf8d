"""What the painter asks of the server."""

import pytest
from support.web import PUSH, Tab, game_text, open_room

from puzzlewright import loads
from puzzlewright.web.draft import Draft

LABELLED = PUSH + " (label: push)\n[ Player Flag ] -> win"
GAME = loads(game_text("P*O"))


def draft(rows):
    return Draft.from_board(GAME.parse_board(rows.split("/"))).model_dump()


def rows_of(found):
    return GAME.format_board(Draft(**found).to_board(GAME.definition)).upper().replace("\n", "/")


@pytest.fixture
def workbench(serve, tab):
    def connect(*levels, **options):
        server = serve(game_text(*levels, **options))
        client = tab(server, "workbench")
        return server, client, client.next("edition")

    return connect


def until(client, kind, field):
    while field not in (news := client.next(kind)):
        assert "fault" not in news
    return news[field]


def test_a_draft_gets_its_verdict_and_then_its_needs(workbench):
    _, client, _ = workbench("P*O", rules=LABELLED)
    client.ask("judge", serial=1, level=1, draft=draft("P*..O"))
    result = client.next("judgement", serial=1)["result"]
    assert (result["moves"], result["length"], result["shortest"]) == ("RRR", 3, True)
    assert {need["need"]: need["needed"] for need in until(client, "judgement", "needs")}["push"] is True
    client.ask("judge", serial=2, level=1, draft=draft("P*#O"))
    assert client.next("judgement", serial=2)["result"]["verdict"] == "unsolvable"


def test_a_stroke_does_not_wait_for_the_search_of_the_last(workbench):
    _, client, _ = workbench("P*O")
    for serial in range(4):
        client.ask("judge", serial=serial, level=1, draft=draft(open_room()))
    assert not client.next("judgement", serial=3)["result"]["is_final"]
    client.ask("judge", serial=9, level=1, draft=draft("P*O"))
    assert client.next("judgement", serial=9)["result"]["length"] == 1


def test_the_overlay_has_dead_and_spare_cells(workbench):
    _, client, _ = workbench("P*O")
    client.ask("judge", serial=1, level=1, draft=draft("#######/#.P*.O#/#######"), overlay=True)
    dead = until(client, "judgement", "dead")
    assert [4, 1] not in dead and [5, 1] not in dead
    assert until(client, "judgement", "spare") == [[1, 1]]


def test_a_bypass_comes_with_its_moves(workbench):
    server, client, _ = workbench("F.P*...O", rules=LABELLED)
    server.path.with_suffix(".solutions").write_text("format 2\nlevel 1: RRRR\nneeds push\n")
    client.ask("survey", first=1)
    [bypass] = client.next("finding", status="bypassed")["bypasses"]
    assert (bypass["need"], bypass["moves"][:2]) == ("push", "LL")


def test_tighten_leaves_locked_cells_alone(workbench):
    _, client, _ = workbench("P*O")
    client.ask("tighten", serial=1, draft=draft("########/#..P*.O#/########"), locked=[[2, 1]])
    [offer] = client.next("offers", is_final=True)["offers"]
    assert (rows_of(offer["draft"]), offer["moves"]) == ("########/##.P*.O#/########", "RR")
    client.ask("tighten", serial=2, draft=draft("P*#O"))
    assert "no solution" in client.next("offers", serial=2)["fault"]


def test_suggestions_come_while_the_search_runs(workbench):
    _, client, _ = workbench("P*O")
    client.ask("suggest", serial=1, draft=draft("######/#P*O.#/#....#/#....#/######"), rank="length")
    while not (news := client.next("offers", serial=1))["offers"]:
        pass
    client.ask("stop", work="offers")
    assert "is_final" not in news
    offer = news["offers"][0]
    play = GAME.play(Draft(**offer["draft"]).to_board(GAME.definition))
    for move in offer["moves"]:
        play.press(move)
    assert play.won and offer["length"] > 1


def test_levels_are_saved_added_moved_and_deleted_and_all_can_be_undone(workbench):
    server, client, edition = workbench("P*O", "P*.O")
    for kind, fields, levels in [
        (
            "save_level",
            {"level": 1, "layout": edition["levels"][0]["layout"], "draft": draft("P*O#")},
            ["P*O#", "P*.O"],
        ),
        ("insert_level", {"level": 1, "draft": draft("O*P")}, ["P*O#", "O*P", "P*.O"]),
        ("move_level", {"level": 3, "to": 1}, ["P*.O", "P*O#", "O*P"]),
        ("delete_level", {"level": 2}, ["P*.O", "O*P"]),
    ]:
        assert "error" not in client.ask(kind, revision=edition["revision"], **fields)
        assert server.path.read_text() == game_text(*levels)
        edition = client.next("edition")
    for _ in range(4):
        client.ask("undo_edit")
        edition = client.next("edition")
    assert server.path.read_text() == game_text("P*O", "P*.O")


def test_an_edit_made_meanwhile_is_never_overwritten(workbench):
    server, client, edition = workbench("P*O")
    save = {"level": 1, "layout": edition["levels"][0]["layout"], "draft": draft("P*O#")}
    server.save(theirs := game_text("P*..O"))
    assert "changed meanwhile" in client.ask("save_level", revision=edition["revision"], **save)["error"]
    edition = client.next("edition")
    assert "changed meanwhile" in client.ask("save_level", revision=edition["revision"], **save)["error"]
    assert server.path.read_text() == theirs
    server.save("OBJECTS\n")
    client.next("file", is_broken=True)
    assert "mend it first" in client.ask("delete_level", revision=edition["revision"], level=1)["error"]


def test_the_cookie_alone_cannot_write(workbench):
    server, _, edition = workbench("P*O", "P*.O")
    cookie = server.get("/").headers["Set-Cookie"].split(";")[0]
    with server.connect("workbench", query="", additional_headers={"Cookie": cookie}) as socket:
        client = Tab(socket)
        assert "?token=" in client.next("edition")["cannot_save"]
        assert "?token=" in client.ask("delete_level", revision=edition["revision"], level=1)["error"]
    assert server.path.read_text() == game_text("P*O", "P*.O")


def test_a_win_is_recorded_and_other_moves_are_not(workbench):
    server, client, edition = workbench("P*.O")
    record = {"revision": edition["revision"], "level": 1}
    assert "do not win" in client.ask("record", moves="R", **record)["error"]
    client.ask("record", moves="RLRR", **record)
    assert "level 1: RLRR" in server.path.with_suffix(".solutions").read_text()


def test_a_draft_with_an_object_that_is_gone_says_so(workbench):
    _, client, _ = workbench("P*O")
    client.ask(
        "judge", serial=1, level=1, draft={"width": 1, "height": 1, "stacks": [["ghost"]], "cells": [0]}
    )
    assert "ghost" in client.next("judgement")["fault"]
