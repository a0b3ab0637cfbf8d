"""How Python kernels become machine code, and how Python shares memory with them.

Nothing here knows of puzzles. `layout` and `library` are all that a running program imports; the other
modules import Numba, and only the process that compiles the kernels loads them.
"""
