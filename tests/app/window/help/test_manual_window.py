"""The manual in the window: links, anchors, pictures, back, search and themes."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument

from evocore import InputError
from evogui.window.help.manual import ManualPlace, manual_pages, search
from evogui.window.launch import launch


@pytest.fixture
def manual(window, drive):
    drive.press(Qt.Key.Key_F1, Qt.KeyboardModifier.ShiftModifier)
    return window.menus.help.manual


def top_line(manual):
    return manual.text.document().findBlock(manual.text.reached).text()


def in_sight(manual, words):
    cursor = manual.text.document().find(words)
    return manual.text.viewport().rect().intersects(manual.text.cursorRect(cursor))


def test_a_link_leads_to_its_heading_and_back_returns_to_the_place(manual, drive):
    assert (manual.text.page, manual.back.isEnabled()) == ("docs/window.md", False)
    cursor = manual.text.document().find("journal")
    manual.text.go_to(cursor.position())
    cursor.setPosition(cursor.position() - 3)
    scrolled = manual.text.verticalScrollBar().value()
    drive.click(manual.text.viewport(), manual.text.cursorRect(cursor).center())
    assert (manual.text.page, top_line(manual)) == ("docs/snapshots.md", "Autosaves")
    assert manual.list.currentItem().text().strip() == "Autosaves"
    drive.click(manual.back)
    assert (manual.text.page, manual.text.verticalScrollBar().value()) == ("docs/window.md", scrolled)
    drive.click(manual.forward)
    assert top_line(manual) == "Autosaves"


def test_a_web_link_goes_to_the_browser(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    manual.text.anchorClicked.emit(QUrl("https://example.org"))
    assert (opened, manual.text.page) == ([QUrl("https://example.org")], "docs/window.md")


def test_search_lists_sections_and_enter_goes_to_the_words(manual, drive):
    drive.type(manual.query, "MULLER founder")
    assert manual.text.page == "docs/heredity.md"
    assert in_sight(manual, "Muller")
    assert len(manual.text.extraSelections()) > 2
    drive.type(manual.query, "<b>zzzz(")
    assert manual.list.item(0).text() == "No section has all these words."
    drive.press(Qt.Key.Key_Escape, window=manual)
    assert manual.list.count() > len(manual_pages())
    drive.press(Qt.Key.Key_Escape, window=manual)
    assert not manual.isVisible()
    assert search(["takeover"])[0].heading == "Takeover"
    assert search(["hide", "names"])[0].heading == "The Class page"


def test_every_page_has_its_headings_and_pictures_that_fit(manual):
    for name, page in manual_pages().items():
        manual.show_place(page.sections[-1].place)
        assert top_line(manual) == page.sections[-1].heading
        for source in page.pictures:
            picture = manual.text.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(source))
            assert 100 < picture.deviceIndependentSize().width() < manual.text.viewport().width(), name


def test_it_follows_the_theme_and_the_projector_and_keeps_its_place(window, manual):
    def looks():
        shade = manual.text.grab().toImage().pixelColor(8, 200).lightness()
        return shade, manual.text.cursorRect(manual.text.document().find("Readouts")).height()

    manual.show_place(ManualPlace("docs/views.md", "time-plots"))
    light, small = looks()
    window.appearance.projector = True
    window.appearance.set_colours("dark")
    dark, large = looks()
    assert dark < 128 < light
    assert large > 1.2 * small
    assert top_line(manual) == "Time plots"


def test_an_unknown_page_is_refused_before_the_window_opens():
    with pytest.raises(InputError, match="views"):
        launch(manual="viewz")


def test_a_table_that_is_too_wide_becomes_paragraphs():
    page = manual_pages()["docs/settings.md"]
    assert "<table" in page.html(300)
    assert "<table" not in page.html(20)
    assert page.html(20).count("<i>Default:</i>") > 40
