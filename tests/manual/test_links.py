"""Every link in the manual, and every one into it, leads somewhere."""

import pytest

from evocore.model.catalogue import descriptors
from evogui.views.presentation import presentation_of
from evogui.window.help.manual import ROOT, ManualPlace, linked, manual_pages, place_named
from evogui.window.tools import tools_of


def exists(place):
    page = manual_pages().get(place.page)
    return page and (not place.anchor or place in [section.place for section in page.sections])


def test_links_and_pictures_lead_somewhere_and_the_readme_lists_every_page():
    pages = manual_pages()
    inner = [(name, link) for name, page in pages.items() for link in page.links if "://" not in link]
    assert len(inner) > 100
    assert [(name, link) for name, link in inner if not exists(linked(name, link))] == []
    pictures = {ROOT / linked(name, source).page for name, page in pages.items() for source in page.pictures}
    assert pictures == set((ROOT / "docs" / "images").glob("*.png"))
    assert set(pages) - set(pages["README.md"].links) == {"README.md"}
    assert not exists(ManualPlace("docs/views.md", "no-such-heading"))


@pytest.mark.parametrize("name", descriptors())
def test_every_view_and_page_has_an_explanation(name):
    experiment = descriptors()[name].experiment
    pages = [tool for tool in tools_of(experiment) if tool.place == "page"]
    for each in (*presentation_of(experiment).views, *pages):
        assert each.explanation, each.key
        assert all(15 < len(text) < 250 and text.endswith(".") for text in each.explanation[:3]), each.key
        assert exists(place_named(each.explanation.manual)), each.key
