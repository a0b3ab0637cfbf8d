"""One turn of PuzzleScript, on many boards at once.

Boards are *bit-sliced*. Each slot (an object or movement at a cell) is a vector with one bit, a *lane*,
for each board. So "is there a crate here?" is one load for 512 boards, and a write is one XOR under the
mask of the lanes that matched. Control flow becomes masks too: a group repeats for the lanes that
changed, a chain for the lanes that said `again`.

Because cells are still visited one at a time, in the official order, every lane sees exactly the
sequence of matches and writes that it would see alone.

To avoid visiting every cell, each plane also has a bitboard of the cells that are occupied in any lane.
Shifting and ANDing those gives the few places where a rule can possibly match.
"""

from puzzlewright.engine.kernels.boards import load_board
from puzzlewright.engine.kernels.chain import begin_chain, play_again, play_move, play_turns
from puzzlewright.engine.kernels.selectors import press_alone
from puzzlewright.engine.kernels.turn import play_opening, play_restart, play_turn

ENTRY_POINTS = (
    begin_chain,
    load_board,
    play_again,
    play_move,
    play_opening,
    play_restart,
    play_turn,
    play_turns,
    press_alone,
)
