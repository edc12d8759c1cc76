"""Views and pages explain themselves in a strip that covers nothing."""

from PySide6.QtCore import QPoint, QRect, Qt


def said(window):
    explainer = window.workspace.explainer
    return explainer.isVisible() and (explainer.title.text(), *(label.text() for label in explainer.texts))


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_the_button_opens_it_and_it_follows_clicks_to_other_views(window, drive, qtbot):
    cards = window.views.cards
    assert not said(window)
    drive.click(cards["history"].explain_button)
    assert said(window) == ("Evolution", *cards["history"].view.explanation[:3])
    qtbot.wait(20)
    assert not place(window.workspace.explainer).intersects(place(window.views))
    drive.click(cards["network"], QPoint(5, 5))
    assert said(window)[0] == "Network"
    assert [key for key, card in cards.items() if card.explain_button.isChecked()] == ["network"]
    drive.click(cards["network"].explain_button)
    assert not said(window)
    assert not any(card.explain_button.isChecked() for card in cards.values())


def test_the_keyboard_opens_it_and_it_follows_pages_and_experiments(window, drive):
    window.views.cards["histograms"].setFocus()
    drive.press(Qt.Key.Key_F1)
    assert said(window)[0] == "Error histograms"
    before = said(window)
    drive.start("plasticity-g1", population=4)
    assert said(window) not in (False, before)
    drive.choose("Explore", "Sweep")
    assert said(window)[0] == "Sweep"
    drive.press(Qt.Key.Key_Escape)
    assert (said(window), window.workspace.page) == (False, "sweep")
    drive.click(window.workspace.explainer.page_button)
    drive.click(window.workspace.explainer.more)
    assert window.menus.help.manual.text.page == "docs/sweeps.md"


def test_a_notice_takes_room_of_its_own_and_gives_it_back(window, drive, qtbot):
    page = window.show_tool("probe")
    qtbot.wait(20)
    whole = page.height()
    notice = window.notices.offer("Something long has happened. " * 9, {})
    qtbot.wait(20)
    assert place(notice).top() > place(page).bottom()
    assert place(window.notices).contains(place(notice))
    drive.click(notice.buttons["Dismiss"])
    drive.until(lambda: page.height() == whole)
