"""Where a sweep is put together: which settings, which values, how many seeds."""

import re

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SEED, MAX_STEPS, MAX_SWEEP_RUNS, whole_number
from evocore.base.typed_numbers import parse_whole
from evocore.model.presets import Preset
from evocore.model.settings import SettingInfo, Settings, Value
from evocore.model.text import TextValue
from evocore.studies.sweep import Sweep
from evocore.studies.sweep_lists import split_values
from evogui.views.captions import in_words, value_text
from evogui.widgets.basic import Choice, Label, column, em, row, tip
from evogui.widgets.fields import TextField

VARIED_AT_ONCE = 2
USUAL_SEEDS = 5


class VariedSetting:
    def __init__(self, number: int) -> None:
        self.choice, self.values = Choice(), TextField(f"Values of varied setting {number}")
        self.choice.setAccessibleName(f"Varied setting {number}")
        self.choice.setToolTip(tip("A setting to vary. The others are as the settings show them."))
        self.values.setToolTip(
            tip("Values, separated by semicolons or commas; the first is the control. 0:1:0.25 is a range.")
        )
        self._settings: Settings | None = None
        self._suggested: list[Value] = []
        self.choice.currentIndexChanged.connect(self._suggest)

    @property
    def name(self) -> str:
        return self.choice.currentData() or ""

    def entered(self) -> str | list[Value]:
        """A suggested text stands in the field by its short form."""
        texts = {value.short: value for value in self._suggested if isinstance(value, TextValue)}
        if not texts:
            return self.values.text()
        return [texts.get(each, each) for each in split_values(self.name, self.values.text(), numbers=False)]

    def offer(self, settings: Settings, optional: bool, afresh: bool) -> None:
        """Unless `afresh`, the choice stays, and so do values that were typed."""
        chosen, typed = self.name, self.values.text() if self.values.isModified() else None
        self._settings = settings
        self.choice.clear()
        if optional:
            self.choice.addItem("nothing else", "")
        unavailable = settings.unavailable()
        for name, info in sorted(settings.describe().items(), key=lambda item: item[1].place != "main"):
            if optional or name not in unavailable:  # The first setting's values may make a second one available.
                self.choice.addItem(info.label, name)
        if not afresh and (place := self.choice.findData(chosen)) >= 0:
            self.choice.setCurrentIndex(place)
            if typed is not None:
                self.values.setText(typed)
                self.values.setModified(True)

    def _suggest(self) -> None:
        values: list[Value] = []
        if self._settings and self.name:
            values = _suggestions(getattr(self._settings, self.name), self._settings.describe()[self.name])
        self._suggested = values
        self.values.setText("; ".join(map(value_text, values)))
        self.values.setEnabled(bool(values))


class SweepForm(QWidget):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._origin: tuple[Preset, Settings] | None = None
        self.varied = [VariedSetting(number) for number in range(1, VARIED_AT_ONCE + 1)]
        self._seed = 0
        self.seeds, self.steps = TextField("Seeds"), TextField("Steps")
        self.seeds.setText(str(USUAL_SEEDS))
        counts = (
            ("Seeds", self.seeds, "How many runs of each combination. All use the same seeds, one after another."),
            ("Steps", self.steps, "How long each run is."),
        )
        rows = []
        for word, varied, (name, field, help) in zip(("Vary", "and"), self.varied, counts, strict=True):
            field.setToolTip(tip(help))
            varied.choice.setMinimumWidth(14 * em(self))
            lead, label = Label(word), Label(name)
            for each in (lead, label):
                each.setMinimumWidth(3 * em(self))
            rows.append(row(lead, varied.choice, Label("over"), varied.values, label, field))
            rows[-1].setStretch(3, 1)
            for line in (varied.values, field):
                line.returnPressed.connect(self.submitted)
        self.base = Label(role="muted", wrap=True)
        self.setLayout(column(*rows, self.base, spacing=4))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.FontChange):
            for field in (self.seeds, self.steps):
                field.setMaximumWidth(6 * em(self))
        return super().event(event)

    def begin_from(self, preset: Preset, settings: Settings, seed: int) -> None:
        """What has been entered stays for as long as the preset does."""
        self._seed, described = seed, settings.describe()
        own = settings.effective_differences(preset.settings)
        changes = ", ".join(f"{described[name].label.lower()} {value_text(value)}" for name, value in own.items())
        self.base.setText(f"Otherwise “{preset.title}”{f' with {changes}' * bool(own)}. Seeds count up from {seed}.")
        if (preset, settings) != self._origin:
            afresh = self._origin is None or self._origin[0] != preset
            self._origin = preset, settings
            for place, varied in enumerate(self.varied):
                varied.offer(settings, optional=place > 0, afresh=afresh)
            if afresh:
                self.steps.setText(str(preset.steps))

    def sweep(self) -> Sweep | None:
        """None if a field is wrong, which then says why."""
        assert self._origin is not None
        preset, settings = self._origin
        chosen = [varied for varied in self.varied if varied.name]
        for field in self.findChildren(TextField):
            field.forget_problem()
        field = self.seeds
        try:
            seeds = whole_number("Seeds", parse_whole(field.text()), 1, MAX_SWEEP_RUNS)
            field = self.steps
            steps = whole_number("Steps", parse_whole(field.text()), 0, MAX_STEPS)
            vary = {}
            for varied in chosen:
                field = varied.values
                if varied.name in vary:
                    raise InputError("The same setting is chosen twice.")
                vary[varied.name] = varied.entered()
            own = settings.effective_differences(preset.settings)
            fixed = {key: value for key, value in own.items() if key not in vary}
            first_seed = min(self._seed, MAX_SEED - seeds + 1)
            return Sweep(preset, vary, seeds=seeds, steps=steps, settings=fixed, first_seed=first_seed)
        except InputError as error:
            named = (varied.values for varied in chosen if re.search(rf"\b{varied.name}\b", str(error)))
            next(named, field).show_problem(f"{in_words(str(error), settings.describe()).rstrip('.')}.")
            return None


def _suggestions(present: Value, info: SettingInfo) -> list[Value]:
    """The present value as the control, then some others."""
    others: list[Value]
    if isinstance(present, bool):
        others = [not present]
    elif isinstance(present, str):
        others = list(info.extremes())
    else:
        assert info.low is not None
        assert info.high is not None
        wanted = (present / 5, present * 2) if present else (info.high / 100, info.high / 10)
        others = [info.kind(min(max(round(value, 12), info.low), info.high)) for value in wanted]
    return list(dict.fromkeys([present, *others]))
