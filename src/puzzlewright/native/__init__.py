"""How Python kernels become machine code, and how Python shares memory with them.

Nothing here knows of puzzles. Kernels are written with `kernel` and `layout`, and run through `library`.
On the way `translation` makes them LLVM's IR, which is the same on every machine, and `targets` makes that
machine code or WebAssembly.
"""
