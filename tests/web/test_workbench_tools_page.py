"""The sprite painter, the sound picker and the curve, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support.page import start
from support.web import PUSH, game_text, wait_until

from puzzlewright import load
from puzzlewright.web import handover

pytestmark = pytest.mark.slow

TEXT = game_text("######/#P*.O#/######", rules=f"{PUSH} (label: push)", sounds="Crate move 11")


def test_a_sprite_is_painted_outlasts_a_reload_and_is_saved(serve, visit):
    server = serve(TEXT)
    page = start(visit(server))
    page.locator("#open-sprites").click()
    page.locator("#add-color").click()
    page.locator("#color-pink").click()
    pixels = page.locator("#pixels rect")
    for index, button in [(0, "left"), (6, "right"), (24, "left")]:
        pixels.nth(index).click(button=button)
    page.keyboard.press("z")
    page.reload()
    page.locator("#open-sprites").click()
    page.locator("#save-sprite").click()
    painted = TEXT.replace("#ff0000", "#ff0000 pink\n10000\n0.000" + "\n00000" * 3)
    wait_until(lambda: server.path.read_text() == painted)
    expect(page.locator("#save-sprite")).to_be_disabled()


def test_each_click_is_a_new_sound_of_its_kind_and_one_is_saved(serve, visit):
    server = serve(TEXT)
    page = start(visit(server))
    page.locator("#open-sounds").click()
    for kind in ("Laser", "Push"):
        page.get_by_role("button", name=kind, exact=True).click()
    expect(page.locator("#heard button")).to_have_text([re.compile("07$"), re.compile("01$")])
    seed = page.locator("#heard button").first.inner_text()
    page.get_by_role("button", name=f"Use {seed}").click()
    expect(page.locator("#game-sounds .plain")).to_have_text(seed)
    page.locator("#sounds input").fill("endlevel")
    page.keyboard.press("Enter")
    wait_until(lambda: server.path.read_text() == TEXT.replace("move 11", f"move {seed}\nendlevel {seed}"))


def test_the_curve_offers_levels_and_one_is_added(serve, visit):
    server = serve(TEXT)
    page = start(visit(server))
    page.locator("#open-curve").click()
    expect(page.locator("#curve-picture .column")).to_have_count(1)
    page.get_by_label("Lowest difficulty").fill("0")
    page.locator("#find-levels").click()
    page.locator("#fillers .add").first.click()
    expect(page.locator("#curve-picture .column")).to_have_count(2)
    assert len(load(server.path).levels) == 2
    page.locator("#curve-picture [data-level='2']").click()
    expect(page.locator("#level-name")).to_contain_text("2")


def test_a_fired_rule_is_shown_in_the_editor(serve, visit, tmp_path):
    page, shown = start(visit(serve(TEXT))), []
    page.keyboard.press("ArrowRight")
    with handover.listen(lambda _, line, __: shown.append(line) or True, tmp_path / "handover"):
        page.locator("#trace .line-link").click()
        assert wait_until(lambda: shown) == [TEXT[: TEXT.index(PUSH)].count("\n") + 1]
