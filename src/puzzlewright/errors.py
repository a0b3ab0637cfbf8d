"""The failures that are the input's fault, and so deserve a message instead of a traceback."""


class InputError(ValueError):
    """A file, a level or an argument cannot be used. The message says why."""


class LimitError(InputError):
    """The input is past one of the documented limits."""
