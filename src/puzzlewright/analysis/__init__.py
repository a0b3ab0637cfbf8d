"""Proofs about a game's rules: every argument that may cut a search, or leave work out of a turn.

They take a compiled game, a size and bitboards, and return plain data. Each module opens with its argument.

| Module | Proves | Rests on | Used for |
|---|---|---|---|
| `reach` | Which objects can appear, and which rules can fire | `facts` | Smaller programs; warnings |
| `shortcuts` | Which parts of a rule do nothing | `facts` | Faster turns |
| `layer_effects` | What a write can find on a layer, and leave there | `facts` | The next three |
| `relevance` | Which differences between boards a rule can carry to a win | `layer_effects` | The next |
| `decoration` | That a simpler game has the same solutions | `relevance` | Fewer states; every seed |
| `motion` | How objects can move, appear and vanish | `layer_effects` | The next |
| `regions` | Where objects can be, and where they stay | `motion` | The next |
| `demands` | What a win asks of the objects that move | `regions` | The next two |
| `deadlocks` | That a board cannot be won | `demands` | Fewer states |
| `bounds` | That a win takes at least so many moves | `demands` | A* |
| `walks` | Where a key only moves the player | `facts` | Search in actions |
| `rewinding` | That undo and restart win no more than the other keys | `facts` | `unsolvable` |

An argument lists in `COVERS` the constructs that it holds for, and claims nothing of a level that uses any
other. `constructs` finds those of a game, new ones too. To list one, check the argument against it, and add
it to the games on which `tests/analysis` tries that argument.
"""
