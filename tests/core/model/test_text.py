"""Settings of text, on a kind made for the test: a word, which may come from a file."""

import json
import pickle

import pytest

from evocore.base.errors import InputError
from evocore.base.files import read_text
from evocore.model.settings import Settings, allowed, setting
from evocore.model.text import TextValue, brief
from evocore.runs.tables import cell


class Word(TextValue):
    ALLOWED = "a word"

    @classmethod
    def canonical(cls, text):
        if not text.strip().isalpha():
            raise InputError("it is no word.")
        return text.strip().upper()

    @classmethod
    def typed(cls, text, folder):
        return cls(read_text(folder / text, 1000) if text.endswith(".txt") else text)


class Worded(Settings):
    population: int = setting(2, "Population", "How many.", low=2, high=9)
    word: Word = setting(Word("a"), "Word", "Any word.")


def test_text_is_kept_in_one_spelling_and_stays_checked():
    settings = Worded().changed({"word": " hello "})
    stored = Worded.model_validate(json.loads(settings.model_dump_json()), strict=True)
    for each in (settings, stored, pickle.loads(pickle.dumps(settings))):
        assert (each.word, type(each.word)) == ("HELLO", Word)
    assert settings.changed({"population": 3}).word is settings.word is settings.differences(Worded())["word"]
    assert allowed(settings.describe()["word"]) == "a word"


@pytest.mark.parametrize(("value", "message"), [("1", "word: it is no word."), (5, "word must be a word, not 5.")])
def test_a_bad_text_is_refused_by_name(value, message):
    with pytest.raises(InputError, match=message):
        Worded().changed({"word": value})


def test_a_user_may_name_a_file_but_a_snapshot_may_not(tmp_path):
    (tmp_path / "word.txt").write_text("filed")
    assert Worded().changed({"word": "word.txt"}, tmp_path).word == "FILED"
    assert Worded().changed({"word": tmp_path / "word.txt"}).word == "FILED"
    with pytest.raises(ValueError, match="no word"):
        Worded.model_validate({"word": str(tmp_path / "word.txt")}, strict=True)


def test_labels_are_short_and_tables_hold_what_fits():
    long, other = Word("a" * 10**6), Word("a" * 10**6 + "b")
    assert cell(long) == brief(long) != brief(other)
    assert len(brief(long)) < 20
    assert (cell(Word("ab")), brief(0.5)) == ("AB", 0.5)
