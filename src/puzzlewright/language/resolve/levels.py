"""Rows of glyphs become boards."""

import re
from itertools import groupby, takewhile

from puzzlewright.language import limits
from puzzlewright.language.definition import Jump, Level, Link, Message, Section
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.resolve.text_screens import check_message
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.language.syntax import LevelCommand, LevelSyntax, NameKind, Token

_TWO_CODE_UNITS = re.compile("[\U00010000-\U0010ffff]")


def resolve_screens(
    written: tuple[LevelSyntax | LevelCommand, ...], names: Names, report: Reporter
) -> tuple[tuple[Level | Message | Jump, ...], tuple[Section, ...]]:
    budget = limits.RunningTotal(limits.GAME_CELLS)
    screens: list[Level | Message | Jump] = []
    names_at: dict[int, str] = {}  # A section with no screens is replaced by the next.
    jumps: dict[int, Token] = {}
    links: list[LevelCommand] = []
    links_above: dict[int, int] = {}
    title = None
    for item in written:
        if isinstance(item, LevelSyntax):
            links_above[len(screens)] = len(links)
            screens.append(_resolve_level(item, names, budget, report)._replace(title=title))
            title = None
            continue
        keyword, text = item
        if keyword.text == "message":
            if names.grammar.is_next:
                text = text.replace("\\n", "\n")
            else:
                check_message(item, report)
            screens.append(Message(text, keyword.line))
        elif keyword.text == "section":
            names_at[len(screens)] = text
        elif keyword.text == "level":
            title = text or None
        elif keyword.text == "goto":
            jumps[len(screens)] = keyword._replace(text=text)
            screens.append(Jump(0, keyword.line))
        elif keyword.text == "link":
            links.append(item)
        elif keyword.text != "level_select_point":
            report.warning(
                "ignored-command", keyword, f"{quote(keyword)} does nothing here. Remove the line."
            )
    if not screens:
        report.error("no-levels", None, "The game has no levels. Draw one under LEVELS.")
    named = (Section(name, start) for start, name in names_at.items() if start < len(screens))
    sections = tuple(next(same) for _, same in groupby(named, key=lambda section: section.name))
    starts = section_starts(sections)
    for index, name in jumps.items():
        screens[index] = Jump(find_section(name, starts, report), name.line)
    if links:
        _add_links(screens, links, links_above, names, report)
    return tuple(screens), sections


def _add_links(
    screens: list[Level | Message | Jump],
    written: list[LevelCommand],
    links_above: dict[int, int],
    names: Names,
    report: Reporter,
) -> None:
    """A link holds for all the levels below it. On a cell with several linked objects, the latest wins."""
    levels = {index: screen for index, screen in enumerate(screens) if isinstance(screen, Level)}
    titles: dict[str, int] = {}
    for number, (index, level) in enumerate(levels.items(), 1):
        titles.setdefault(level.title or f"Level {number}", index)
    links = [_resolve_link(link, titles, names, report) for link in written]
    latest: dict[ObjectSet, tuple[int, int]] = {}
    done = 0
    for index, level in levels.items():
        for order, (thing, target) in enumerate(links[done : links_above[index]], done):
            latest[thing] = order, target
        done = links_above[index]
        found = {
            cell: max((latest[1 << thing] for thing in members(cell) if 1 << thing in latest), default=None)
            for cell in set(level.cells)
        }
        cells = (Link(at, link[1]) for at, cell in enumerate(level.cells) if (link := found[cell]))
        screens[index] = level._replace(links=tuple(cells))


def _resolve_link(
    link: LevelCommand, titles: dict[str, int], names: Names, report: Reporter
) -> tuple[ObjectSet, int]:
    """Its object, or none if it is faulty, and its screen."""
    name, _, title = (part.strip() for part in link.text.partition(" "))
    thing = names.selector(name if names.grammar.case_sensitive else name.lower()).objects
    if thing.bit_count() != 1:
        message = f"{quote(name)} is not one object, so this link is ignored. Write `link OBJECT TITLE`."
        report.error("undefined-name", link.keyword, message)
    elif title not in titles:
        advice = report.suggest(title, titles, "Give a level that title, with `level TITLE` above it.")
        report.error("undefined-name", link.keyword, f"No level has the title {quote(title)}. {advice}")
    else:
        return thing, titles[title]
    return 0, 0


def section_starts(sections: tuple[Section, ...]) -> dict[str, int]:
    return {section.name.lower(): section.start for section in reversed(sections)}


def find_section(name: Token, starts: dict[str, int], report: Reporter) -> int:
    """The screen that a `goto` leads to."""
    if name.text.lower() not in starts:
        advice = report.suggest(name.text.lower(), starts, "Start one with `section NAME`, above a level.")
        report.fatal(
            "undefined-name", name._replace(text="goto"), f"There is no section {quote(name)}. {advice}"
        )
    return starts.get(name.text.lower(), 0)


def _resolve_level(level: LevelSyntax, names: Names, budget: limits.RunningTotal, report: Reporter) -> Level:
    line = level.rows[0].line
    # A character such as an emoji fills two cells, as it does in the official compiler.
    rows = [_TWO_CODE_UNITS.sub(r"\g<0>\g<0>", row.text) for row in level.rows]
    if names.grammar.is_next:
        rows = [row.replace(" ", "") for row in rows]
    width, height = len(rows[0]), len(rows)
    limits.LEVEL_CELLS.check(width * height, line)
    budget.spend(width * height, line)
    for written, row in zip(level.rows, rows, strict=True):
        if len(row) != width and not names.grammar.is_next:
            fate = "is cut" if len(row) > width else "repeats its last glyph"
            report.warning(
                "ragged-row",
                written,
                f"This row is {len(row)} wide and the first is {width}, so it {fate}. Match them.",
            )
    for written in level.rows + level.ignored:
        for glyph in sorted(set(written.text).difference(names.glyphs, " )")):
            _report_glyph(written, written.text.index(glyph), names, report, ends_level=False)

    in_row_order = "".join(row[:width].ljust(width, row[-1]) for row in rows)
    glyphs = "".join(in_row_order[x::width] for x in range(width))
    used = dict.fromkeys(glyphs)
    if all(glyph in names.glyphs for glyph in used):
        filled = _with_background({glyph: names.glyphs[glyph] for glyph in used}, names)
        return Level(width, height, tuple(map(filled.__getitem__, glyphs)), line, level.spans)

    # Quirk: the first bad glyph ends the level, and no background is filled in.
    cells = [names.glyphs[glyph] for glyph in takewhile(names.glyphs.__contains__, glyphs)]
    bad, written = glyphs[len(cells)], level.rows[len(cells) % height]
    _report_glyph(written, written.text.index(bad), names, report, ends_level=True)
    return Level(width, height, (*cells, *[0] * (width * height - len(cells))), line, level.spans)


def _with_background(places: dict[str, ObjectSet], names: Names) -> dict[str, ObjectSet]:
    """Fills the background layer with the first object that the level puts there."""
    layer = names.background_layer
    background = next((objects & layer for objects in places.values() if objects & layer), names.background)
    return {glyph: objects if objects & layer else objects | background for glyph, objects in places.items()}


def _report_glyph(row: Token, index: int, names: Names, report: Reporter, ends_level: bool) -> None:
    glyph = row.text[index]
    symbol = names.symbols.get(glyph)
    if glyph == " ":
        message = "A level cannot hold a space. Use a glyph such as `.` for an empty cell."
    elif _TWO_CODE_UNITS.match(glyph):
        message = f"The official engine reads {quote(glyph)} as two glyphs. Use a plainer character."
    elif symbol and symbol.kind is NameKind.PROPERTY:
        message = f"{quote(glyph)} is made with `or`, so it does not say what to place. Did you mean `and`?"
    elif glyph in names.drawable:
        message = (
            f"The glyph {quote(glyph)} places nothing, as its entry in LEGEND is faulty. Fix that first."
        )
    else:
        message = f"The glyph {quote(glyph)} is not defined. Add it to LEGEND."
    if glyph in " )" or glyph in names.drawable:
        code = "bad-glyph" if ends_level else "empty-glyph"
    else:
        code = "undefined-glyph-ends-level" if ends_level else "undefined-glyph"
    report.error(code, Token(glyph, row.line, row.column + index), message)
