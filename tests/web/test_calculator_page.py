"""The Calculator page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support.web import game_text

pytestmark = pytest.mark.slow


@pytest.fixture
def page(serve, visit):
    page = visit(serve(game_text("P*O")), "calculator/")
    expect_display(page, "27")
    return page


def expect_display(page, text):
    expect(page.locator("#digits")).to_have_attribute("aria-label", text)


def paste(page, level):
    page.get_by_label("Paste its string").fill(level)
    expect_display(page, level.split(";")[0])
    page.keyboard.press("Enter")


def test_a_pasted_level_is_won_by_keyboard(page):
    paste(page, "3;3737;3;;;2;sto__;add_4_;")
    page.keyboard.press("1")
    expect(page.locator("#remark")).to_have_text("Store is empty: hold it first.")
    page.keyboard.type("3z21321")
    expect_display(page, "3737")
    expect(page.locator("#remark")).to_have_text("You win!")
    page.reload()
    expect(page.locator("#remark")).to_have_text("You win!")


def test_a_level_is_entered_by_picking_buttons(page):
    for _ in range(4):
        page.locator("#chosen button").first.click()
    page.get_by_label("Portal entrance").select_option("")
    for field, text in {"Start": "0", "Goal": "8", "Moves": "3"}.items():
        page.locator("#editor").get_by_label(field, exact=True).fill(text)
    for number in "23":
        page.get_by_role("button", name="+n", exact=True).click()
        page.keyboard.type(number)
    expect(page.get_by_label("Paste its string")).to_have_value("0;8;3;;;2;add_2_;add_3_;")
    expect(page.locator("#solutions li")).to_have_count(0)
    page.get_by_role("button", name="Show solutions").click()
    expect(page.locator("#summary strong")).to_have_text("3 solutions")


@pytest.mark.parametrize(("goals", "is_paid"), [("44", True), ("44 22", True), ("44 22", False)])
def test_the_string_holds_the_whole_level(page, goals, is_paid):
    string, goal, paid = (page.locator(name) for name in ("#level-text", "#goal", "#paid-store"))
    paste(page, "2;9;3;;;2;sto__;add_2_;")
    goal.fill(goals)
    expect(string).to_have_value(f"2;{goals.replace(' ', '|')};3;;;2;sto__;add_2_;")
    paid.set_checked(is_paid)
    page.get_by_label("Start", exact=True).fill("4")
    expect_display(page, "4")
    copied = string.input_value()
    paste(page, "0;8;3;;;1;add_2_;")
    paste(page, copied)
    expect(goal).to_have_value(goals)
    expect(paid).to_be_checked(checked=is_paid)


def test_a_portal_is_drawn_and_a_solution_is_stepped_through(page):
    paste(page, "473;741;2;3;0;2;ndg_6_;add_1_;")
    places = page.locator(".place")
    expect(places.nth(3).locator(".entrance")).to_be_visible()
    expect(places.nth(6).locator(".exit")).to_be_visible()
    page.get_by_role("button", name="Show solutions").press("Enter")
    expect(page.locator("#keypad .next")).to_contain_text("6")
    for key, display in [("ArrowRight", "740"), ("ArrowRight", "741"), ("ArrowLeft", "740")]:
        page.keyboard.press(key)
        expect_display(page, display)


def test_a_button_that_needs_a_place_asks_for_it(page):
    paste(page, "482;42;1;;;1;rem__;")
    page.keyboard.press("1")
    expect(page.locator("#keypad button")).to_contain_text(["at ones", "at tens", "at hundreds", "back"])
    page.keyboard.press("2")
    expect(page.locator("#remark")).to_have_text("You win!")


def test_a_bad_level_is_explained_and_an_unsolvable_one_says_what_it_needs(page):
    page.get_by_label("Paste its string").fill("0;8;3;;;1;<b>_2_;")
    expect(page.locator("#level-fault")).to_contain_text("Button 1, '<b>_2_'")
    expect(page.get_by_role("button", name="Show solutions")).to_be_disabled()
    paste(page, "0;8;3;;;1;add_2_;")
    page.get_by_role("button", name="Show solutions").click()
    expect(page.locator("#summary")).to_have_text("No solutionIt would take 4 moves.")


def test_a_level_typed_over_the_example_is_that_level(page):
    for field, text in {"Start": "250", "Goal": "1000", "Moves": "1"}.items():
        page.locator("#editor").get_by_label(field, exact=True).fill(text)
    expect(page.locator("#moves-left")).to_have_text("MOVES 1")
    page.get_by_role("button", name="Show solutions").click()
    expect(page.locator("#summary strong")).to_have_text("1 solution")
    page.get_by_label("Portal exit").select_option("hundreds")
    expect(page.get_by_label("Paste its string")).to_have_value(re.compile("^250;1000;1;3;2;"))
    page.get_by_label("Portal entrance").select_option("tens")
    expect(page.locator("#level-fault")).to_contain_text("at the tens, must be to the left of its exit")
    page.get_by_label("append digits: number 1").fill("")
    expect(page.locator("#level-fault")).to_contain_text("Button 3 (append digits) needs digits")


def test_a_new_level_can_be_won_on_a_phone(serve, visit):
    page = visit(
        serve(game_text("P*O")), "calculator/", viewport={"width": 390, "height": 800}, has_touch=True
    )
    expect_display(page, "27")
    page.get_by_role("button", name="New level").tap()
    expect(page.get_by_label("Paste its string")).not_to_have_value(re.compile("^27;415;"))
    page.get_by_role("button", name="Show solutions").tap()
    for _ in range(int(page.locator("#moves").input_value())):
        page.locator("#step-forward").tap()
    expect(page.locator("#remark")).to_have_text("You win!")
    boxes = [each.bounding_box() for each in page.locator("main :is(button, input, select):visible").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 390
