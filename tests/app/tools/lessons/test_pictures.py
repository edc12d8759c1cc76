"""Pictures and formulas, from the file to the screen."""

import os

import numpy as np
import pytest
from PIL import Image

from app.drawn import pixels_of
from app.lecturing import Lecturer
from evogui.theme import channels
from evogui.tools.lessons import pictures
from evogui.tools.lessons.mistakes import LessonError
from evogui.tools.lessons.reading import parse_lesson

RED = (255, 0, 0)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lesson" / "my art").mkdir(parents=True)
    for path in ("outside.png", "lesson/my art/é.png"):
        Image.new("RGB", (400, 100), RED).save(tmp_path / path)
    return tmp_path / "lesson"


def picture(address, folder):
    ((_, span),) = parse_lesson(f"# T\n## S\n![a]({address})", folder).steps[0].opening.text.spans("image")
    return span.meta["picture"]


@pytest.mark.parametrize("address", ["<my art/é.png>", "my%20art/é.png", "<./my art\\é.png>"])
def test_a_picture_is_found_in_the_lessons_folder(folder, address):
    assert picture(address, folder).rgb == bytes(RED) * 400 * 100


def test_a_picture_from_anywhere_else_is_refused(folder):
    outside = folder.parent / "outside.png"
    for address in ("../outside.png", "%2E%2E/outside.png", f"<{outside.as_posix()}>", "C:outside.png", "a%00.png", ""):
        with pytest.raises(LessonError, match="own folder"):
            picture(address, folder)


@pytest.mark.skipif(os.name == "nt", reason="Windows needs a privilege for links, and Wine only pretends to make them.")
def test_a_link_out_of_the_folder_is_not_followed(folder):
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    with pytest.raises(LessonError, match="own folder"):
        picture("link.png", folder)


def test_a_damaged_foreign_or_huge_picture_is_refused_by_name(folder, monkeypatch):
    whole = (folder / "my art" / "é.png").read_bytes()
    for name, content in (("cut.png", whole[:100]), ("drawing.svg", b"<svg/>")):
        (folder / name).write_bytes(content)
        with pytest.raises(LessonError, match=f"{name} is damaged, or is no PNG"):
            picture(name, folder)
    monkeypatch.setattr(pictures, "MAX_PIXELS", 100)
    with pytest.raises(LessonError, match="million pixels"):
        picture("<my art/é.png>", folder)


def test_a_phones_photograph_stands_upright_and_a_clear_drawing_lies_on_white(folder):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("RGB", (40, 10)).save(folder / "photo.jpg", exif=turned)
    Image.new("RGBA", (1, 1)).save(folder / "clear.png")
    Image.fromarray(np.full((1, 1), 2**15, np.uint16)).save(folder / "deep.png")
    assert (picture("photo.jpg", folder).width, picture("photo.jpg", folder).height) == (10, 40)
    assert (picture("clear.png", folder).rgb, picture("deep.png", folder).rgb) == (b"\xff" * 3, b"\x80" * 3)


def test_a_picture_fits_the_panel_and_a_formula_follows_the_theme(drive, folder):
    (folder / "mine.md").write_text("# T\n## A\n![a](<my art/é.png>)\n## B\n$$\\frac{H}{H}\\blacksquare$$", "utf-8")
    lecturer = Lecturer(drive)
    lecturer.open(folder / "mine.md")
    card = lecturer.panel.card
    red = (pixels_of(card) == RED).all(axis=2)
    width, height = red.any(axis=0).sum(), red.any(axis=1).sum()
    assert width > 0.8 * card.width()
    assert width / height == pytest.approx(4, rel=0.05)
    lecturer.go("Next")
    for colours in ("dark", "light"):
        drive.window.appearance.set_colours(colours)
        assert (pixels_of(card.opening) == channels(drive.window.appearance.theme.text)).all(axis=2).sum() > 20
