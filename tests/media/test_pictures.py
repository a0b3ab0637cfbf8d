import io

import pytest
from PIL import Image, ImageSequence
from support.crates import crates
from support.sources import source

import puzzlewright as pw
from puzzlewright import media
from puzzlewright.errors import LimitError

FLOOR, TARGET, PLAYER, CRATE = (0, 0, 0x11), (0, 0x22, 0), (0x44, 0x44, 0x44), (0x55, 0x55, 0)
FALL = "random down [ Crate | no Wall ] -> [ | Crate ] again"


def start(*levels, **changes):
    return pw.loads(crates(*levels, **changes)).play()


def test_sprites_are_drawn_in_layer_order_with_transparency():
    play = start("po*")
    play.press("R")
    image = media.picture(play.board, scale=2)
    assert image.size == (30, 10)
    assert image.getpixel((0, 0)) == FLOOR
    assert [image.getpixel((x, 1)) for x in (11, 12, 18, 20)] == [(255, 255, 255), PLAYER, TARGET, CRATE]


def test_named_colours_follow_the_palette():
    source = crates("p*o").replace("#555500", "red")
    reds = [
        media.picture(pw.loads(prelude + source).play().board, scale=1).getpixel((5, 0))
        for prelude in ("", "color_palette mastersystem")
    ]
    assert reds == [(0xBE, 0x26, 0x33), (255, 0, 0)]


def test_scanline_lights_the_top_half_of_each_pixel_row():
    board = start("*po", prelude="scanline\nbackground_color #000099").board
    image = media.picture(board, scale=3)
    assert [image.getpixel((0, y)) for y in range(4)] == [CRATE, CRATE, (0, 0, 0x99), CRATE]


def test_an_irregular_sprite_is_stretched_by_whole_pixels():
    source = crates("*po").replace("#555500", "#555500\n000\n000\n000")
    image = media.picture(pw.loads(source).play().board, scale=2)
    assert [image.getpixel((x, x)) for x in (8, 9)] == [CRATE, FLOOR]


@pytest.mark.parametrize(
    ("prelude", "row", "view"),
    [
        ("", "...p..o", (0, 0, 7, 1)),
        ("flickscreen 3x2", "..p...o", (0, 0, 3, 2)),
        ("flickscreen 3x2", "o.....p", (6, 0, 3, 2)),
        ("zoomscreen 4x1", "...p..o", (1, 0, 4, 1)),
        ("zoomscreen 4x1", "p.....o", (0, 0, 4, 1)),
        ("zoomscreen 4x1", "o.....p", (3, 0, 4, 1)),
        ("zoomscreen 9x3", "o.....p", (0, 0, 9, 3)),
        ("zoomscreen 2x1\nflickscreen 3x1", "....p.o", (3, 0, 3, 1)),
        ("zoomscreen 3x1", "...p.p.o", (2, 0, 3, 1)),
        ("zoomscreen 3x1", "......o", (0, 0, 3, 1)),
        ("zoomscreen 0x1", "...p..o", (0, 0, 7, 1)),
    ],
)
def test_camera(prelude, row, view):
    assert media.follow(start(row, prelude=prelude).board) == view


def test_a_level_smaller_than_the_screen_sits_at_its_top_left():
    board = start("*po", prelude="flickscreen 4x2\nbackground_color #000099").board
    image = media.picture(board, scale=1)
    assert image.size == (20, 10)
    assert [image.getpixel(spot) for spot in ((0, 0), (15, 0), (0, 5))] == [CRATE, (0, 0, 0x99), (0, 0, 0x99)]


def test_the_camera_stays_when_the_player_is_gone():
    play = start("...p*.o", prelude="zoomscreen 3x1", rules="[ > Player | Crate ] -> [ | Crate ]")
    assert [frame.view.x for frame in media.film(play, "LRRZ")] == [2, 1, 2, 2, 2]


def test_a_gif_has_each_again_frame_in_exact_colours():
    play = start("p*. #.# #.# o##", rules=FALL, prelude="again_interval 0.05")
    frames = media.film(play, "X")
    assert play.moves == ""
    with Image.open(io.BytesIO(media.gif(frames, scale=1))) as animation:
        stills = [
            (image.convert("RGB"), image.info["duration"]) for image in ImageSequence.Iterator(animation)
        ]
    assert [[y for y in range(4) if image.getpixel((5, 5 * y)) == CRATE] for image, _ in stills] == [
        [0],
        [1],
        [2],
    ]
    assert stills[1][1] == 50
    assert stills[-1][0].tobytes() == media.picture(frames[-1].board, scale=1).tobytes()


def test_a_long_wait_fits_in_a_gif():
    frames = media.film(start("p#o"), "R" * 3000)
    assert media.gif(frames).startswith(b"GIF8")


def test_a_vast_screen_is_refused():
    with pytest.raises(LimitError, match="pixels"):
        media.png(start("p*o", prelude="flickscreen 99999x99999").board)


def test_a_board_shows_as_a_picture_in_a_notebook():
    board = start("p*o").board
    assert Image.open(io.BytesIO(board._repr_png_())).size == media.picture(board).size


def next_board(objects, layers, level, prelude=""):
    text = source(prelude=f"//\nsprite_size 2x3\n{prelude}", objects=objects, layers=layers, levels=level)
    return pw.loads(text).board(1)


def test_a_sprite_of_any_size_stands_at_the_bottom_left_and_blends():
    image = media.picture(next_board("z; #0000ff80\n000", "--\nz", "z."), scale=1)
    blended = [(x, y) for y in range(3) for x in range(4) if image.getpixel((x, y))[2] > 128]
    assert (image.size, blended) == ((4, 3), [(0, 2), (1, 2), (2, 2)])
    assert 0 < image.getpixel((0, 2))[0] < image.getpixel((3, 2))[0]


@pytest.mark.parametrize(("layers", "spills"), [("z", False), ("--\nz", True)])
def test_the_next_cell_of_a_layer_group_covers_what_spills(layers, spills):
    image = media.picture(next_board("z; #00f\n000", layers, "z."), scale=1)
    assert (image.getpixel((2, 2)) == (0, 0, 255)) == spills


def test_text_sprites_and_the_status_line_are_drawn():
    board = next_board("z; #00f; text: W", "--\nz", "z.....", "status_line")
    plain, told = (media.picture(board, scale=12, status=status) for status in ("", "Hello"))
    assert (0, 0, 255) in {color for _, color in plain.getcolors()}
    assert plain.height > 36
    assert plain.crop((0, 0, 144, 36)) == told.crop((0, 0, 144, 36))
    assert plain != told


def test_a_smooth_camera_waits_until_the_player_leaves_its_box():
    play = pw.loads(source(prelude="smoothscreen 5x1 3x1", levels="..p......")).play()
    assert [frame.view.x for frame in media.film(play, "RRRLLL")] == [0, 0, 1, 2, 2, 2, 1]
