"""Collections in the XML format whose files end in `.slc`."""

from xml.parsers import expat

from puzzlewright.language import limits
from puzzlewright.language.diagnostics import CompileError, sole_error
from puzzlewright.language.sokoban.boards import Drawing, read_board


def read_slc(text: str) -> tuple[dict[str, str], list[Drawing], list[str]]:
    """The collection's properties, its boards and their titles. Raises CompileError."""
    header: dict[str, str] = {}
    boards: list[Drawing] = []
    titles: list[str] = []
    rows: list[tuple[int, str]] = []
    content: list[str] = []
    budget = limits.RunningTotal(limits.GAME_CELLS)
    parser = expat.ParserCreate()
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))

    def refuse(reason: str) -> None:
        message = f"This collection's XML cannot be read: {reason}. Mend it, or save the levels as `.sok`."
        raise CompileError(sole_error(message, parser.CurrentLineNumber + skipped, "sokoban-xml"))

    def start(tag: str, attributes: dict[str, str]) -> None:
        content.clear()
        if tag == "LevelCollection":
            header["author"] = attributes.get("Copyright", "")
        elif tag == "Level":
            rows.clear()
            titles.append(attributes.get("Id", ""))

    def end(tag: str) -> None:
        index = parser.CurrentLineNumber + skipped - 1
        if tag == "Title":
            header.setdefault("title", "".join(content))
        elif tag == "L":
            rows.append((index, "".join(content).rstrip()))
        elif tag == "Level":
            boards.append(read_board([row for _, row in rows], rows[0][0] if rows else index))
            budget.spend(sum(map(len, boards[-1].rows)), index + 1)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = content.append
    parser.EntityDeclHandler = lambda *_: refuse("it declares an entity")
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        refuse(expat.ErrorString(error.code))
    if not boards:
        refuse("it has no `Level`")
    return header, boards, titles
