"""Any PuzzleScript game as a Gymnasium environment. Importing this package registers it under `ID`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "puzzlewright.env needs Gymnasium: install the extra puzzlewright[env]", name=error.name
    ) from error

from puzzlewright.env.single import PuzzleScriptEnv
from puzzlewright.env.vector import DEFAULT_EPISODE_STEPS, PuzzleScriptVectorEnv

__all__ = ["ID", "PuzzleScriptEnv", "PuzzleScriptVectorEnv"]

ID = "puzzlewright/PuzzleScript-v1"

# Asked for v0, Gymnasium warns that it is out of date. See docs/environment.md for what has changed.
for _id in ("puzzlewright/PuzzleScript-v0", ID):
    gymnasium.register(
        _id,
        entry_point="puzzlewright.env:PuzzleScriptEnv",
        vector_entry_point="puzzlewright.env:PuzzleScriptVectorEnv",
        max_episode_steps=DEFAULT_EPISODE_STEPS,
    )
