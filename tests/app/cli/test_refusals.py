"""Bad input exits with status 2 and one line that names the cause, before any work."""

from pathlib import Path

import pytest

from evocore import Run

RUN = "run what-where-weights"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rnu what-where-weights", "Did you mean 'run'?"),
        ("--seed 1 run", "must come before any option"),
        ("run", "required: SOURCE"),
        ("run what-were-weights", "Did you mean 'what-where-weights'?"),
        ("run missing.toml", "Cannot read missing.toml"),
        ("run missing.evo", "Cannot read missing.evo"),
        ("run .", "it is a folder"),
        ("presets plasticity-g3", "Unknown preset"),
        (f"{RUN} extra", "extra"),
        (f"{RUN} --step 5", "Did you mean '--steps'?"),
        (f"{RUN} --seed 1 --seed 2", "--seed is given twice"),
        (f"{RUN} --seed -1", "from 0 to"),
        (f"{RUN} --steps 1e9", "from 0 to 5000000"),
        (f"{RUN} --steps 10,000", "ambiguous"),
        (f"{RUN} --steps 2.5", "not a whole number"),
        (f"{RUN} --threads 0", "threads must be"),
        (f"{RUN} --set population", "KEY=VALUE"),
        (f"{RUN} --set populaton=5", "Did you mean 'population'?"),
        (f"{RUN} --set population=5 --set population=6", "population twice"),
        (f"{RUN} --set population=1", "from 2 to"),
        (f"{RUN} --set population=1e12", "from 2 to"),
        (f"{RUN} --set population={'9' * 5000}", "at most 100 characters"),
        (f"{RUN} --set selected_fraction=1.5", "from 0 to 1"),
        (f"{RUN} --set selected_fraction=nan", "not a number"),
        (f"{RUN} --set selection=turnament", "Did you mean 'tournament'?"),
        (f"{RUN} --set biases=maybe", "true or false"),
        (f"{RUN} --set epochs=5", "do not learn"),
        ("run what-where-learning --set epochs=1e9", "from 0 to"),
        (f"{RUN} --out results.csv", "must end in .evo"),
        (f"{RUN} --out missing/a.evo", "folder does not exist"),
        (f"{RUN} --csv .", "it is a folder"),
        (f"{RUN} --out a.evo --csv ./a.evo", "the same file"),
        ("run saved.evo --csv saved.evo", "the same file"),
        ("run saved.evo --seed 2", "its own seed"),
        ("run saved.evo --set population=5", "needs a restart"),
        ("run saved.evo --steps 5000000", "A run ends at step"),
        ("evaluate saved.evo", "Only a plasticity population"),
        ("export saved.evo", "required: --out"),
        ("export saved.evo --out saved.evo", "the same file"),
        ("saved.evo --seed 2", "its own seed"),
        ("saved.evo --preset plasticity-ss", "its own preset"),
        ("--preset plasticity-sss", "Did you mean 'plasticity-ss'?"),
        ("missing.evo", "Cannot read missing.evo"),
        ("--steps 1 --screenshot a.jpg", "must end in .png"),
        ("--steps 1 --screenshot missing/a.png", "folder does not exist"),
    ],
    ids=lambda text: text[:60],
)
def test_a_bad_command_line(evogui, line, cause):
    run = Run.start("what-where-weights", settings={"population": 2})
    run.advance()
    run.save("saved.evo")
    assert cause in evogui(line).refusal
    assert list(Path().iterdir()) == [Path("saved.evo")]
    assert Run.load("saved.evo").digest == run.digest


PRESET = b'preset = "what-where-weights"\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "must name its preset"),
        (b'preset = "what-where-weight"', "Did you mean"),
        (PRESET + b"selected_fraction = 0,05", "line 2"),
        (PRESET + "selection = “none”".encode(), "straight quotes"),
        (PRESET + b"population = 5\npopulation = 6", "line 3"),
        (PRESET + b"[settings]\npopulation = 5", "remove the heading [settings]"),
        (PRESET + b"seed = 5", "--seed"),
        (PRESET + b"population = 10.000", "ambiguous"),
        (PRESET + b"population = +2.500", "ambiguous"),
        (PRESET + b"population = nan", "not a number"),
        (PRESET + b"population = true", "not true"),
        (PRESET + b"population = [5, 6]", "a whole number"),
        (PRESET + b"population = 0x" + b"f" * 9000, "a number that large"),
        (PRESET + b"selected_fraction = inf", "from 0 to 1"),
        (PRESET + b"a = " + b"[" * 100_000, "not valid TOML"),
        (PRESET.decode().encode("utf-16"), "UTF-8"),
        (PRESET + b"#" * 10**6, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_settings_file(evogui, content, cause):
    Path("mine.toml").write_bytes(content)
    message = evogui("run mine.toml --steps 0").refusal
    assert "mine.toml" in message
    assert cause in message
