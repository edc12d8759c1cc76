"""The fonts of a figure: matplotlib's own, and installed ones for the letters that it lacks."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from matplotlib.font_manager import FontEntry, FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

USUAL = "DejaVu Sans"
_WEIGHTS = (400, 700)


def fallbacks(text: str, bold: bool) -> tuple[str, ...]:
    """The families that `text` needs after the usual one."""
    if text.isascii():
        return ()
    usual = get_font(findfont(FontProperties(family=USUAL, weight=_WEIGHTS[bold])))
    missing = frozenset(letter for letter in text if not usual.get_char_index(ord(letter)))
    return _covering(missing) if missing else ()


@lru_cache(maxsize=256)
def _covering(letters: frozenset[str]) -> tuple[str, ...]:
    """As few as will do, so that a word is not pieced together from several."""
    offers = [(entry, _held(entry, letters)) for entry in _installed()]
    chosen = []
    while letters:
        best, held = max(offers, key=lambda offer: len(offer[1] & letters))
        if not held & letters:
            logging.getLogger(__name__).warning("No installed font has the letters %s.", "".join(sorted(letters)))
            break
        _offer_both_weights(best)
        chosen.append(best.name)
        letters -= held
    return tuple(chosen)


@cache
def _installed() -> list[FontEntry]:
    """One face of each family, plain ones first. matplotlib's list dates from its first use, so it is topped up."""
    for file in set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # It cannot use a font of bitmaps, or a damaged one.
            fontManager.addfont(file)
    families: dict[str, FontEntry] = {}
    for entry in sorted(fontManager.ttflist, key=_oddness):
        if "lastresort" not in entry.name.lower().replace(" ", ""):  # It has a box for every letter.
            families.setdefault(entry.name, entry)
    return list(families.values())


def _oddness(entry: FontEntry) -> tuple[object, ...]:
    name = entry.name
    return entry.style != "normal", entry.weight != _WEIGHTS[0], "Mono" in name, "Sans" not in name, name, entry.fname


def _held(entry: FontEntry, letters: frozenset[str]) -> set[str]:
    try:
        font = FT2Font(entry.fname)
    except (OSError, RuntimeError):  # It was removed after the list was made.
        return set()
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _offer_both_weights(entry: FontEntry) -> None:
    """Many families have only one, and matplotlib complains on the terminal when it is asked for the other."""
    present = {other.weight for other in fontManager.ttflist if other.name == entry.name}
    fontManager.ttflist += [replace(entry, weight=weight) for weight in _WEIGHTS if weight not in present]
