"""Settings as users type them."""

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from evocore.base.errors import InputError
from evocore.base.typed_numbers import parse_number, parse_whole
from evocore.model.catalogue import preset, presets

WEIGHTS = preset("what-where-weights").settings
seeded = hypothesis_settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("text", ["0.05", "0,05", "5%", "5 %", "5e-2", "5E-02", "5,0e-2", ".05", ",05", " +0.050 "])
def test_a_number_reads_alike_however_it_is_written(text):
    assert parse_number(text) == 0.05


def test_a_percentage_is_the_very_float_of_its_decimal():
    assert [parse_number(f"{tenths / 10}%") for tenths in range(1001)] == [k / 1000 for k in range(1001)]


@seeded
@given(st.floats(1e-30, 1e30) | st.floats(-1e30, -1e-30))
def test_a_printed_number_reads_back_exactly(number):
    assert parse_number(repr(number)) == parse_number(repr(number).replace(".", ",").replace("-", "−")) == number


@pytest.mark.parametrize(
    "text", ["", " ", ".", "%", "nan", "inf", "1e999", "0x10", "1_0", "1 0", "1,2,3", "1.000,5", "5%%"]
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "number"), [("1000", 1000), ("1e3", 1000), ("2.0", 2), ("9223372036854775807", 2**63 - 1)]
)
def test_whole_numbers_are_read_exactly(text, number):
    assert parse_whole(text) == number


@pytest.mark.parametrize(("text", "cause"), [("1,000", "ambiguous"), ("10.000", "ambiguous"), ("2.5", "whole")])
def test_a_doubtful_whole_number_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_whole(text)


def test_text_is_read_by_the_kind_of_its_setting_and_the_original_is_kept():
    typed = {"population": "5e1", "weight_mutation_rate": "2,5%", "selection": " Tournament", "biases": "TRUE"}
    read = {"population": 50, "weight_mutation_rate": 0.025, "selection": "tournament", "biases": True}
    assert WEIGHTS.changed(typed).differences(WEIGHTS) == read


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"populaton": 5}, "Did you mean 'population'"),
        ({"selection": "tournment"}, "Did you mean 'tournament'"),
        ({"population": 1}, "population must be a whole number from 2 to"),
        ({"population": 2.5}, "population must be a whole number"),
        ({"population": "many"}, "population: 'many' is not a number"),
        ({"weight_mutation_rate": "101%"}, "weight_mutation_rate must be a number from 0 to 1"),
        ({"weight_mutation_rate": float("nan")}, "weight_mutation_rate must be"),
        ({"weight_mutation_rate": True}, "weight_mutation_rate must be"),
        ({"biases": "perhaps"}, "biases must be true or false"),
        ({"architecture": "fixed", "design_what": 15}, "design_what and design_where together"),
        ({"epochs": 5}, "epochs cannot be set here"),
    ],
)
def test_a_wrong_value_is_refused_by_name_and_never_clamped(changes, message):
    with pytest.raises(InputError, match=message):
        WEIGHTS.changed(changes)


@seeded
@given(st.data(), st.one_of(st.text(), st.floats(), st.integers(), st.none(), st.booleans(), st.lists(st.integers())))
def test_any_value_is_either_taken_or_refused_by_name(data, value):
    settings = data.draw(st.sampled_from(list(presets().values()))).settings
    name = data.draw(st.sampled_from(list(settings.describe())))
    try:
        message = str(settings.changed({name: value}))
    except InputError as error:
        message = str(error)
    assert name in message
