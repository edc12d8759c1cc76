"""Where a sweep is put together: which settings, which values, how many seeds."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from evocore.base.errors import InputError
from evocore.base.typed_numbers import parse_whole
from evocore.model.catalogue import preset_of
from evocore.model.frame import Frame
from evocore.model.presets import Preset
from evocore.model.settings import SettingInfo, Settings, Value
from evocore.model.text import Text
from evocore.studies.sweep import Sweep
from evocore.studies.sweep_lists import split_values
from evogui.views.captions import value_text
from evogui.widgets.basic import Choice, Label, column, em, row, tip

VARIED_AT_ONCE = 2
USUAL_SEEDS = 5


class VariedSetting:
    def __init__(self, number: int) -> None:
        self.choice, self.values = Choice(), QLineEdit()
        self.choice.setAccessibleName(f"Varied setting {number}")
        self.choice.setToolTip(tip("A setting to vary. The others stay as the run on show began."))
        self.values.setAccessibleName(f"Values of varied setting {number}")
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
        texts = {value.short: value for value in self._suggested if isinstance(value, Text)}
        if not texts:
            return self.values.text()
        return [texts.get(each, each) for each in split_values(self.name, self.values.text(), numbers=False)]

    def offer(self, settings: Settings, optional: bool) -> None:
        self._settings = settings
        self.choice.clear()
        if optional:
            self.choice.addItem("nothing else", "")
        unavailable = settings.unavailable()
        for name, info in sorted(settings.describe().items(), key=lambda item: item[1].place != "main"):
            if optional or name not in unavailable:  # The first setting's values may make a second one available.
                self.choice.addItem(info.label, name)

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
        self.seeds, self.steps = QLineEdit(str(USUAL_SEEDS)), QLineEdit()
        counts = (
            ("Seeds", self.seeds, "How many runs of each combination. All use seeds 1, 2, 3 and so on."),
            ("Steps", self.steps, "How long each run is."),
        )
        rows = []
        for word, varied, (name, field, help) in zip(("Vary", "and"), self.varied, counts, strict=True):
            field.setAccessibleName(name)
            field.setToolTip(tip(help))
            field.setMaximumWidth(5 * em(self))
            varied.choice.setMinimumWidth(14 * em(self))
            lead, label = Label(word), Label(name)
            for each in (lead, label):
                each.setMinimumWidth(3 * em(self))
            rows.append(row(lead, varied.choice, Label("over"), varied.values, label, field))
            rows[-1].setStretch(3, 1)
            for line in (varied.values, field):
                line.returnPressed.connect(self.submitted)
        self.setLayout(column(*rows, spacing=4))

    def begin_from(self, frame: Frame) -> None:
        """What has been entered stays for as long as the run began with the same settings."""
        origin = preset_of(frame), frame.first_settings
        if origin != self._origin:
            self._origin = origin
            for place, varied in enumerate(self.varied):
                varied.offer(origin[1], optional=place > 0)
            self.steps.setText(str(preset_of(frame).steps))

    def sweep(self) -> Sweep:
        """Raises `InputError`."""
        assert self._origin is not None
        preset, settings = self._origin
        chosen = [varied for varied in self.varied if varied.name]
        vary = {varied.name: varied.entered() for varied in chosen}
        if len(vary) < len(chosen):
            raise InputError("The same setting is chosen twice.")
        own = settings.effective_differences(preset.settings)
        fixed = {key: value for key, value in own.items() if key not in vary}
        return Sweep(preset, vary, seeds=_count(self.seeds), steps=_count(self.steps), settings=fixed)


def _count(field: QLineEdit) -> int:
    try:
        return parse_whole(field.text())
    except InputError as error:
        raise InputError(f"{field.accessibleName()}: {error}.") from None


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
