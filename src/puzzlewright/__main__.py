from puzzlewright.cli import main

main()
