"""A second opinion on the Calculator: buttons as string operations, and every press sequence tried."""

PLACED = {"rem", "ins", "rnd", "dad", "dsb", "rot", "set", "lck"}
RAISED = {"add", "sub", "mul", "div", "ndg", "cut", "ins", "dad", "dsb"}


def on_digits(name, text, a, b, place):
    cut = len(text) - (place or 0)
    head, digit, tail = text[: cut - 1], text[cut - 1 : cut], text[cut:]
    if name == "rot":
        for _ in range(place):
            text = str(int(text[1:] + text[0]))
        return text
    return {
        "rev": lambda: text[::-1],
        "sum": lambda: str(sum(map(int, text))),
        "del": lambda: text[:-1],
        "shr": lambda: text[-1] + text[:-1],
        "shl": lambda: text[1:] + text[0],
        "mir": lambda: text + text[::-1],
        "inv": lambda: text.translate(str.maketrans("123456789", "987654321")),
        "ndg": lambda: text + a,
        "sto": lambda: text + a,
        "rep": lambda: text.replace(a, b),
        "cut": lambda: text.replace(a, ""),
        "asc": lambda: "".join(sorted(text)),
        "dsc": lambda: "".join(sorted(text, reverse=True)),
        "rem": lambda: head + tail,
        "ins": lambda: text[:cut] + a + tail,
        "rnd": lambda: str(int(text[:cut]) + (tail[0] >= "5")) + "0" * place,
        "dad": lambda: head + str((int(digit) + int(a)) % 10) + tail,
        "dsb": lambda: head + str((int(digit) - int(a)) % 10) + tail,
        "set": lambda: head + a + tail,
    }[name]()


def on_number(name, display, a=None, b=None, place=None):
    """The display after the button alone, or None."""
    if name == "div":
        return display // int(a) if int(a) and display % int(a) == 0 else None
    arithmetic = {
        "add": lambda: display + int(a),
        "sub": lambda: display - int(a),
        "mul": lambda: display * int(a),
        "pow": lambda: display ** int(a),
        "sig": lambda: -display,
        "ext": lambda: display,
        "lck": lambda: display,
    }
    if name in arithmetic:
        return arithmetic[name]()
    return signed(on_digits(name, str(abs(display)), a, b, place), like=display)


def signed(text, like):
    return int(text or "0") * (-1 if like < 0 else 1)


def settle(result, before, lock, portal):
    if lock is not None:
        text = list(str(abs(result)).zfill(6))
        text[-1 - lock] = str(abs(before)).zfill(6)[-1 - lock]
        result = signed("".join(text), like=result)
    while portal and len(text := str(abs(result))) > portal[0]:
        at = len(text) - 1 - portal[0]
        result = signed(int(text[:at] + text[at + 1 :]) + int(text[at]) * 10 ** portal[1], like=result)
    return result


def offers(level, display, raised, appendable):
    """Each press on offer, as (name, operands, place)."""
    size = len(str(abs(display)))
    for button in set(level.buttons):
        name, operands = button.name, button.operands
        if name in RAISED and not (operands[0].startswith("0") and len(operands[0]) > 1):
            number = int(operands[0])
            operands = (str(number + (raised if number >= 0 else -raised)),)
        if name == "sto":
            yield from ((name, (str(number),), None) for number in appendable if number >= 0)
        elif name in PLACED:
            places = range(name in ("rnd", "rot"), size + (name == "ins"))
            yield from ((name, operands, place) for place in places)
        elif name != "abc":
            yield name, operands, None


def brute_force(level, no_idle=False):
    """Maps each solution's tokens to the number of holds that it needs."""
    found = {}

    def search(display, tokens, holds, raised, lock, stored, shown):
        spare = level.moves - len(tokens) - holds * level.paid_store
        if display == level.goal_number:
            ending = ("abc",) if isinstance(level.goal, str) else ()
            if spare >= len(ending):
                found[tokens + ending] = holds
            return
        if spare <= 0:
            return
        for name, operands, place in offers(level, display, raised, shown | stored):
            result = on_number(name, display, *operands, place=place)
            if result is None or abs(result) > 999_999:
                continue
            result = settle(result, display, lock, level.portal)
            if no_idle and result == display and name not in ("ext", "lck"):
                continue
            token = "_".join((name, *operands)) + ("" if place is None else f"@{place}")
            tapped = {int(operands[0])} if name == "sto" else stored
            search(
                result,
                (*tokens, token),
                holds + (tapped != stored),
                raised + (int(operands[0]) if name == "ext" else 0),
                place if name == "lck" else None,
                tapped,
                {result} if name == "sto" else shown | {result},
            )

    search(level.start, (), 0, 0, None, set(), {level.start})
    return found
