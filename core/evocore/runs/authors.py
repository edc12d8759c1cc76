"""What follows from a person's name: who is the same person, a seed of their own, and names for their files."""

import hashlib
import re
import unicodedata

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME, short_text

_FIRST_SEED = 10**8
_SEEDS = 9 * 10**8
"""Nine digits can be read out, and in a class of 600 even sweeps of ten seeds overlap less than once in 250 classes."""
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_ALIKE = str.maketrans("ı’ʼ‘`´‐–", "i'''''--")
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *\.", re.IGNORECASE)
_PART_BYTES = 80
"""Two of these leave room for what a course system adds, within the 255 that disks allow."""


def one_line(text: str) -> str:
    """With single spaces, and without control characters or the marks that turn the text around them."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", " ".join(text.split()))).split())


def author_name(text: str) -> str:
    """As it is saved. Raises `InputError`."""
    name = short_text("A name", one_line(text), MAX_NAME)
    return name if identity(name) else ""


def identity(name: str) -> str:
    """Equal for one name, whatever its capitals, spaces and Unicode form."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name.translate(_ALIKE)).casefold())
    seen = (letter for letter in folded if unicodedata.category(letter) not in ("Cc", "Cf") and not letter.isspace())
    return "".join(seen).translate(_ALIKE).replace("i\u0307", "i")  # Turkish has a dotted capital, and a dotless i.


def unaccented(text: str) -> str:
    """In small letters."""
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )


def personal_seed(name: str) -> int:
    """The same on every computer and in every version. Raises `InputError`."""
    if not (person := identity(author_name(name))):
        raise InputError("A personal seed needs a name.")
    return _FIRST_SEED + int.from_bytes(hashlib.sha256(person.encode()).digest()[:8]) % _SEEDS


def file_stem(author: str, subject: str) -> str:
    """A name that Windows and macOS take. If the author's had to be altered, their seed keeps it apart from others."""
    who = _safe(author)
    if author_name(author) and who != author:
        who = f"{who} {personal_seed(author)}".strip()
    return " - ".join(filter(None, (who, _safe(subject)))) or "run"


def _safe(text: str) -> str:
    allowed = one_line(_UNSAFE.sub(" ", text)).encode()[:_PART_BYTES].decode(errors="ignore")
    allowed = allowed.lstrip(".~$ ").rstrip(". ")  # Those would hide the file, and these Windows drops.
    return f"_{allowed}" if _DEVICE.match(f"{allowed}.") else allowed
