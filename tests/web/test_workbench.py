from support.web import PUSH, game_text, open_room, wait_until

from puzzlewright import loads
from puzzlewright.web.edition import Edition
from puzzlewright.web.lineage import Lineage


def trace(client, steps, **fields):
    return client.ask("trace", position={"level": 1, "seed": "1", "steps": steps}, **fields)


def findings(client, count):
    """The next findings about the next version of the game, in the order in which they come."""
    revision = client.next("edition")["revision"]
    return [client.next("finding", revision=revision, is_final=True) for _ in range(count)]


def test_every_level_gets_its_verdict_and_a_hard_one_keeps_none_waiting(serve, tab):
    client = tab(serve(game_text("P*O", open_room(), "P*..O", "PO*")), "workbench")
    client.ask("survey", first=3)
    assert client.next("finding")["level"] == 3
    assert client.next("finding", level=1, verdict="solved", length=1, shortest=True, status=None)
    assert client.next("finding", level=2, verdict="unknown", is_final=False)
    assert client.next("finding", level=4, verdict="unsolvable", length=None)


def test_changes_against_the_solutions_file_are_marked(serve, tab):
    levels = ["P*O", "P*.O#", "P*..O##", "P*...O###"]
    server = serve(game_text(*levels))
    server.path.with_suffix(".solutions").write_text("level 1: R\nlevel 2: RR\nlevel 3: RRR\nlevel 4: RRRR\n")
    client = tab(server, "workbench")
    client.ask("survey", first=1)
    assert {finding["status"] for finding in findings(client, 4)} == {"ok"}
    server.save(game_text("P*O", "P*O.#", "P*...O#", "P*.#.O###", "PP*O"))
    marks = {finding["level"]: (finding["status"], finding["recorded"]) for finding in findings(client, 5)}
    assert marks == {1: ("ok", 1), 2: ("shortcut", 2), 3: ("longer", 3), 4: ("broken", 4), 5: ("new", None)}


def test_the_solutions_file_is_followed_too(serve, tab):
    server = serve(game_text("P*O"))
    client = tab(server, "workbench")
    client.ask("survey", first=1)
    client.next("finding", status=None)
    server.path.with_suffix(".solutions").write_text("nonsense")
    assert "crates.solutions:1" in wait_until(lambda: client.next("solutions")["fault"])
    server.path.with_suffix(".solutions").write_text("level 1: LR")
    assert client.next("finding", status="shortcut")


def test_a_change_of_rules_is_searched_afresh(serve, tab):
    server = serve(game_text("P*O"))
    client = tab(server, "workbench")
    client.ask("survey", first=1)
    assert findings(client, 1)[0]["verdict"] == "solved"
    server.save(game_text("P*O", rules=""))
    assert findings(client, 1)[0]["verdict"] == "unsolvable"


def test_a_broken_or_missing_file_leaves_the_last_good_version(serve, tab):
    server = serve(game_text("P*.O"))
    client = tab(server, "workbench")
    client.next("file", is_broken=False)
    server.save("OBJECTS\nPlayer\nred\n")
    assert client.next("file", is_broken=True)["diagnostics"]
    server.path.unlink()
    assert "Cannot read" in client.next("file", is_broken=True)["diagnostics"][0]["message"]
    assert trace(client, "RR")["key"]["fired"]
    # Many editors save by renaming a new file over the old one.
    draft = server.path.with_suffix(".tmp")
    draft.write_text(game_text("P*.O", prelude="title Mended"))
    draft.replace(server.path)
    assert client.next("file", is_broken=False)


def test_an_error_that_the_compiler_skips_is_tolerated_only_if_it_was_there(serve, tab):
    slip = "\n[ Player Flg ] -> [ Player ]"
    server = serve(game_text("P*O", rules=PUSH + slip))
    client = tab(server, "workbench")
    assert not client.next("file")["is_broken"]
    server.save(game_text("P*O", rules=PUSH + slip + slip.replace("Flg", "Wal")))
    assert client.next("file")["is_broken"]
    server.save(game_text("P*O", rules=PUSH + slip, prelude="title Again"))
    assert not client.next("file")["is_broken"]


def test_a_game_that_is_broken_at_the_start_is_waited_for(serve, tab):
    server = serve("OBJECTS\n")
    client = tab(server, "workbench")
    assert not client.next("file")["has_game"]
    assert trace(client, "")["error"] == "The game does not compile."
    server.save(game_text("P*O"))
    client.next("edition")
    assert trace(client, "")["level"] == 1


def test_a_save_that_trades_one_error_for_another_is_not_played(serve, tab):
    slip = "\n[ Player Flg ] -> [ Player ]"
    server = serve(game_text("P*O", rules=PUSH + slip))
    client = tab(server, "workbench")
    client.next("file", is_broken=False)
    server.save(game_text("P*O", rules=PUSH + slip.replace("Flg", "Wal")))
    assert client.next("file")["is_broken"]


def test_a_save_that_hides_levels_in_a_comment_is_not_played(serve, tab):
    text = game_text("P*O", "P*.O")
    server = serve(text)
    client = tab(server, "workbench")
    client.next("file", is_broken=False)
    for hidden in ["P*.O", "P*O"]:
        server.save(text.replace(hidden, f"(a note\n{hidden}"))
        file = client.next("file")
        assert file["is_broken"]
        assert [found["excerpt"] for found in file["diagnostics"] if "never closed" in found["message"]] == [
            "(a note"
        ]


def test_a_level_is_followed_through_edits_insertions_and_reordering():
    room, hall, yard = "#####/#P*O#/#...#/#####", "P*....O/.......", "O.#/*.#/P.#/..#"
    lineage, first, numbers = Lineage(), None, []
    for levels in [
        [room, hall, yard],
        ["P*O", "PF*O", room, hall.replace("/..", "/#."), yard],
        [yard, hall, room],
        [yard, room],
    ]:
        edition = Edition(loads(game_text(*levels)))
        lineage.add(edition)
        first = first or edition.revision
        numbers.append([lineage.follow(level, first) for level in (1, 2, 3)])
    assert numbers == [[1, 2, 3], [3, 4, 5], [3, 2, 1], [2, 2, 1]]
    assert lineage.follow(1, "from before a restart") is None


def test_a_key_comes_with_the_rules_that_fired(serve, tab):
    text = game_text("P*.O")
    [(fired, *moved)] = trace(tab(serve(text), "workbench"), "R")["key"]["turns"]
    line = text.split("\n").index(PUSH) + 1
    assert fired == {"kind": "fired", "text": PUSH, "line": line, "times": 1, "cells": [[0, 0], [1, 0]]}
    assert {row["text"] for row in moved} == {"player moved right", "crate moved right"}


def test_a_long_chain_keeps_the_rules_of_its_key_and_counts_what_is_left_out(serve, tab):
    rules = f"{PUSH}\nrandom right [ Flag | ] -> [ | Flag ] again"
    client = tab(serve(game_text("OP*.F" + "." * 300, rules=rules)), "workbench")
    key = trace(client, "R" + "." * 299)["key"]
    assert key["turns"][0][0]["text"] == PUSH
    assert key["turns_left_out"] == 300 - len(key["turns"]) > 0


def test_a_tick_leaves_the_trace_of_the_key(serve, tab):
    rules = f"{PUSH}\nrandom right [ Flag | ] -> [ | Flag ]"
    client = tab(serve(game_text("OP*.F....", prelude="realtime_interval 1", rules=rules)), "workbench")
    report = trace(client, "RTT")
    assert (len(report["key"]["fired"]), len(report["tick"]["fired"])) == (2, 1)
