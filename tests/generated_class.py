"""`python tests/generated_class.py FOLDER [COUNT [STEPS]]` writes hand-ins, all labelled as generated.

The runs are real. The names, predictions and answers are made up by rule, and stand for no person.
"""

import sys
import zipfile
from pathlib import Path

from evocore import Answer, Crew, Run, personal_seed
from evocore.model.catalogue import preset as find_preset
from evocore.runs.authors import file_stem

LESSON = "Generated lab"
RATES = (0.1, 0.01, 0.001)
OPTIONS = ("The highest rate", "The rate in between", "The lowest rate")


def generated_run(number, preset="what-where-weights", steps=4, **settings):
    author = f"Generated student {number:02}"
    if preset.startswith("what-where"):
        settings = {"weight_mutation_rate": RATES[number % 3]} | settings
    run = Run.start(preset, personal_seed(author), settings, Crew(1))
    run.advance(find_preset(preset).steps if steps is None else steps)
    run.author, run.title = author, "Generated hand-in"
    choice = number * number % 7 % 3
    run.answers = [
        Answer(LESSON, "2", "Which rate ends with the lowest error?", OPTIONS[choice], "prediction", choice == 1),
        Answer(LESSON, "3", "The last error", f"{run.stats[run.experiment.headline]:.1f}", "measured"),
        Answer(LESSON, "10", "Why did you need ten seeds?", f"An answer of {author}." + " It was generated." * number),
    ]
    return run


def write_class(folder, count, **details):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        run = generated_run(number, **details)
        run.save(folder / f"{file_stem(run.author, run.title)}.evo")
    return folder


def zipped(path, members, compression=zipfile.ZIP_DEFLATED):
    """`path` may be a file object, and `members` are pairs of a name and its bytes."""
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return path


if __name__ == "__main__":
    count, steps = [*map(int, sys.argv[2:]), None, None][:2]
    write_class(Path(sys.argv[1]), count or 60, steps=steps)
