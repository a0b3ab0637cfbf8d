import asyncio
import threading

import pytest
from support.web import PATIENCE, PUSH, game_text, open_room, wait_until

from puzzlewright.web import advice
from puzzlewright.web.searches import ASKED_AT_ONCE, Searches

# RRURD wins. A third push to the right loses, as the crate is then against the edge.
ROOM = "...../P*.../...O."
CHECKPOINT = PUSH + "\nlate [ Player Flag ] -> [ Player ] checkpoint"


def way_back(client, steps):
    client.open(steps=steps)
    answer = client.advise("stuck")
    assert answer["verdict"] == "unsolvable"
    return answer["way_back"]


def test_hints_lead_to_a_win_one_move_at_a_time(serve, tab):
    client = tab(serve(game_text(ROOM)))
    client.open(steps="D")
    for _ in range(6):
        hint = client.advise("hint")
        assert hint.keys() == {"type", "id", "verdict", "move"}
        report = client.play(hint["move"])
    assert report["won"]


def test_a_hint_is_for_where_the_player_is_now(serve, tab):
    client = tab(serve(game_text(ROOM)))
    client.open()
    assert client.advise("hint")["move"] == "R"
    client.play("RRU")
    assert client.advise("hint")["move"] == "R"
    client.play("ZR")
    assert client.advise("hint")["way_back"]["undos"] == 1


def test_not_stuck_gives_nothing_away(serve, tab):
    client = tab(serve(game_text(ROOM)))
    client.open()
    assert client.advise("stuck") == {"type": "reply", "id": 2, "verdict": "solved", "move": None}


def test_stuck_says_exactly_how_far_to_undo(serve, tab):
    client = tab(serve(game_text(ROOM)))
    cases = {"RRR": 1, "RRRLR": 3, "RRRUU": 2, "RRR" + "LR" * 10: 21, "RRRLRLRLRLRS" + "RRRLRLRL": 6}
    for steps, undos in cases.items():
        assert way_back(client, steps) == {"kind": "undo", "undos": undos, "is_nearest": True}


@pytest.mark.parametrize(
    ("level", "parts", "kind"),
    [
        (ROOM, {"prelude": "noundo"}, "restart"),
        (ROOM, {"prelude": "noundo\nnorestart"}, "reopen"),
        ("...../P*.F./...O.", {"prelude": "noundo", "rules": CHECKPOINT}, "reopen"),
        ("OP..*", {}, "none"),
    ],
)
def test_stuck_offers_only_what_helps(serve, tab, level, parts, kind):
    assert way_back(tab(serve(game_text(level, **parts))), "RRR")["kind"] == kind


def test_a_question_in_the_middle_of_a_chain_is_about_its_end(serve, tab):
    slide = "[ stationary Crate ] -> [ right Crate ] again"
    client = tab(serve(game_text("P*...O", rules=slide)))
    assert client.open(steps="X")["again"]
    assert client.advise("hint")["move"] == ""


def test_a_search_that_runs_out_is_unknown_and_not_stuck(serve, tab, monkeypatch):
    monkeypatch.setattr(advice, "TIME_LIMIT", 0.05)
    client = tab(serve(game_text(open_room())))
    client.open()
    for question in ["hint", "stuck", "solution"]:
        answer = client.advise(question)
        assert answer["verdict"] == "unknown"
        assert answer["reason"]


def test_the_solution_is_from_the_start_and_leaves_the_position(serve, tab):
    client = tab(serve(game_text(ROOM)))
    client.open(steps="RRR")
    answer = client.advise("solution")
    assert (answer["moves"], answer["shortest"], len(answer["frames"])) == ("RRURD", True, 6)
    assert client.play("L")["count"] == 4


def test_play_goes_on_during_a_search_which_can_be_cancelled(serve, tab):
    client = tab(serve(game_text(open_room())))
    client.open()
    search = client.send("advise", question="hint")
    client.next("searching")
    assert client.play("RD")["count"] == 2
    client.ask("cancel")
    assert client.next("reply", id=search)["error"] == "Cancelled."


def test_only_a_few_searches_run_at_once_and_cancelling_stops_them():
    started = threading.Semaphore(0)
    stopped = []

    def search(budget):
        started.release()
        stopped.append(budget.stop.wait(PATIENCE))

    async def crowd():
        searches = Searches()
        tasks = [asyncio.create_task(searches.run(search)) for _ in range(ASKED_AT_ONCE + 3)]
        for _ in range(ASKED_AT_ONCE):
            await asyncio.to_thread(started.acquire)
        assert not await asyncio.to_thread(started.acquire, timeout=0.1)
        for task in reversed(tasks):
            task.cancel()
        await asyncio.wait(tasks)

    asyncio.run(crowd())
    assert wait_until(lambda: stopped == [True] * ASKED_AT_ONCE)
