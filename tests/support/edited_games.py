"""A game in each dialect, with a little of all that an editor has to know."""

CAVE = """title Cave 😀 İ
background_color darkblue

OBJECTS

Background .
black

Wall #
#888 white
00000
01110
0...0
01110
00000

Player p
yellow

Crate
brown

Ящик
red

Target o
green

LEGEND
* = Crate
я = Ящик
@ = Crate and Target
Box = Crate or Ящик (İ😀 a crate
or two)

SOUNDS
Crate move 123
sfx0 456

COLLISIONLAYERS
Background
Target
Player, Wall, (😀İ) Crate, Ящик

RULES
(label: push)
[ > Player | Box ] -> [ > Player | > Box ] sfx0

late [ Crate Target ] [ Ящик ] -> message A crate is home

WINCONDITIONS
all Target on Crate

LEVELS
message Push the crate

#p*.o#

#p.o*#
#я...#
"""

TAGGED = """// Slashes
case_sensitive
mouse_left Spot

TAGS
====
Size = small big

OBJECTS
Background .; black

Player p; yellow

Spot; red

Mark copy:Spot; blue

Crate:Size; #8408

LEGEND
c = Crate:small

COLLISIONLAYERS
Background
Spot, Mark
Player, Crate:Size

RULES
[ Spot ] -> [ Mark ] gosub Grow
subroutine Grow
Size [ > Player | Crate:Size ] -> [ Player | Crate:big ]

WINCONDITIONS
no Crate:small

LEVELS
section First
pc.
goto First
"""
