"""Which of a table's columns hold what we need."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.headings import (
    MIXED,
    UNREAD,
    is_bracketed,
    measure_of,
    names_measure,
    spaced,
    stated_unit,
    units_column_for,
    words_of,
)
from weighpoint.files.layout import Layout, Source
from weighpoint.files.options import TableOptions
from weighpoint.files.table import as_text
from weighpoint.forms.form import Form
from weighpoint.forms.questions import Clock, Number, Question, Stature
from weighpoint.forms.spelling import plain
from weighpoint.forms.units import CENTIMETRE, FOOT, INCH, KILOGRAM, METRE, Unit, find_unit

MAX_COLUMNS = 16_384  # as many as Excel has


class Heading(NamedTuple):
    """What a heading means."""

    name: str
    unit: Unit | str | None = None
    """Text, if it states one that we do not read."""


@dataclass(frozen=True)
class Columns:
    """What to look for in a table: a form's questions, of which some are required, and further columns by heading."""

    form: type[Form] | None
    required: Sequence[str] = ()
    further: Sequence[str] = ()
    options: TableOptions = field(default_factory=TableOptions)
    extras: Sequence[str] = ()
    """A model's own predictors, which a table may have or lack."""

    def heading(self, heading: str) -> Heading | None:
        if plain(heading) in self._renames:
            return self._renames[plain(heading)]
        found = self._recognise(heading)
        return None if found and any(found.name == name for name, _ in self._renames.values()) else found

    def missing(self, header: Iterable[str]) -> list[str]:
        found = {meaning.name for meaning in map(self.heading, set(header)) if meaning}
        return [name for name in (*self.required, *self.further) if name not in found]

    def lacking(self, names: Iterable[str]) -> UnusableFile:
        return UnusableFile(
            f"The table lacks the columns {', '.join(names)}. "
            f"If it has them under other headings, map each with {self.options.as_typed('THEIRS', 'OURS')}."
        )

    def locate(
        self, header: Sequence[str], above: Iterable[Sequence[object]] = (), *, shows_pounds: bool = False
    ) -> Layout:
        """Raises `UnusableFile` unless it is plain where, and in what unit, everything that is needed stands."""
        if len(header) > MAX_COLUMNS:
            raise UnusableFile(f"The table has {len(header):,} columns, and may have up to {MAX_COLUMNS:,}.")
        present = set(map(plain, header))
        if absent := [theirs for theirs in self.options.columns if plain(theirs) not in present]:
            raise UnusableFile(f"These headings are mapped, but the table lacks them: {', '.join(absent)}.")
        if missing := self.missing(header):
            raise self.lacking(missing)
        found: defaultdict[str, dict[int, Unit | str | None]] = defaultdict(dict)
        for position, heading in enumerate(header):
            if meaning := self.heading(heading):
                found[meaning.name][position] = meaning.unit
        sources = {name: self._sources(name, units, header) for name, units in found.items()}
        self._refuse_a_doubtful_weight(sources, header, shows_pounds)
        layout = Layout(
            sources,
            [name for name in self._questions if name in found],
            [name for name in self._extras if name in found],
            self.further,
            [name for name in (*self._questions, *self.extras) if name not in found],
        )
        for row in above:
            self.refuse_a_row_of_units(layout, dict(enumerate(row)), "above")
        return layout

    def refuse_a_row_of_units(self, layout: Layout, row: Mapping[int, object], where: str) -> None:
        """With `lb` above or under the heading `Weight`, the rows would be read as kilograms."""
        for name in filter(layout.sources.__contains__, self._measures):
            for source in layout.sources[name]:
                text = as_text(row.get(source.position)).strip(" ()[]")
                assumed = (METRE, CENTIMETRE) if isinstance(self._questions[name], Stature) else (self._unit_of(name),)
                stated = find_unit(text) or find_unit(f"[{text}]")
                if UNREAD.fullmatch(plain(text)) or stated not in (None, *([source.unit] if source.unit else assumed)):
                    raise UnusableFile(
                        f"A row {where} the header gives {name} in {stated.words if stated else text}. "
                        "Put the unit in the heading, and remove that row."
                    )

    @cached_property
    def _questions(self) -> dict[str, Question]:
        return self.form.questions if self.form else {}

    @cached_property
    def _extras(self) -> list[str]:
        return [*self.extras, "extra"] if self.extras else []

    @cached_property
    def _by_heading(self) -> dict[str, str]:
        return {plain(name): name for name in (*self._extras, *self.further)}

    @cached_property
    def _measures(self) -> dict[str, str]:
        return {name: measure for name, question in self._questions.items() if (measure := measure_of(question))}

    @cached_property
    def _weight(self) -> str | None:
        """The one question whose bare number may as well be in another unit: a height's would be out of bounds."""
        return next((name for name in self._measures if self._unit_of(name) is KILOGRAM), None)

    def _recognise(self, heading: str) -> Heading | None:
        if name := self._by_heading.get(plain(heading)) or (self.form and self.form.wire_name(heading)):
            return Heading(name, KILOGRAM if name == self._weight and plain(heading).endswith("_kg") else None)
        for name, measure in self._measures.items():
            if measure[:3] in plain(heading) and names_measure(heading, measure):
                return Heading(name, stated_unit(heading, measure) or heading)
        return Heading(name) if self.form and (name := self.form.wire_name(spaced(heading))) else None

    @cached_property
    def _renames(self) -> dict[str, Heading]:
        return {plain(theirs): self._renamed(theirs, ours) for theirs, ours in self.options.columns.items()}

    def _renamed(self, theirs: str, ours: str) -> Heading:
        """A heading's own unit holds. OURS gives one to a heading without, or, in brackets, to one that we misread."""
        typed = self.options.as_typed(theirs, ours)
        if not theirs or not (meant := self._recognise(ours)) or not self._takes(*meant):
            raise WeighpointError(f"In {typed}, OURS must be a field of the form, or one with a unit that fits it.")
        if plain(ours) == meant.name:  # `weight_kg` is the only name that the field has, so it vouches for no unit
            meant = Heading(meant.name)
        own = stated_unit(theirs, self._measures.get(meant.name, ""))
        if not (unit := self._unit_of(meant.name)):  # so a word in its heading is no unit, but "(kg)" is
            is_unit = meant.name in self._questions and isinstance(own, Unit) and is_bracketed(theirs)
            return Heading(meant.name, own if is_unit else None)
        if own is None or (not self._takes(meant.name, own) and is_bracketed(ours)):
            return meant
        if meant.unit not in (None, own, unit) and self._takes(meant.name, own):
            raise WeighpointError(f"{typed} gives the column two different units.")
        return Heading(meant.name, own)

    def _unit_of(self, name: str) -> Unit | None:
        question = self._questions.get(name)
        return question.unit if isinstance(question, Number) else None

    def _takes(self, name: str, unit: Unit | str | None) -> bool:
        own = self._unit_of(name)
        return unit is None or (isinstance(unit, Unit) and own is not None and unit.dimension == own.dimension)

    def _sources(self, name: str, units: dict[int, Unit | str | None], header: Sequence[str]) -> list[Source]:
        """From the position and stated unit of each column that has this name."""
        usable = {at: unit for at, unit in units.items() if not isinstance(unit, str) and self._takes(name, unit)}
        mapped = [at for at in units if plain(header[at]) in self._renames]
        if refused := [at for at in (mapped if usable else units) if at not in usable]:
            raise self._wrong_unit(name, header[refused[0]])
        exact = {at: unit for at, unit in usable.items() if self.form and self.form.wire_name(header[at])}
        if exact and not mapped and (name != self._weight or any(exact.values())):  # `weight_kg` outranks `Weight (lb)`
            usable = exact
        values = self._values.get(name, self._values[None])
        larger_first = sorted(usable, key=lambda at: -(unit.size if (unit := usable[at]) else 0))
        if tuple(usable[at] for at in larger_first) in MIXED:
            return [Source(at, usable[at], values=values) for at in larger_first]
        (position, unit), *others = usable.items()
        if others:
            raise UnusableFile(
                f"Columns {position + 1} and {others[0][0] + 1} are both {name}. Rename one, or choose with "
                f"{self.options.as_typed('THEIRS', name)}."
            )
        question = self._questions.get(name)
        unit_position = self._unit_column(name, header, position)
        source = Source(position, unit, unit_position, values, isinstance(question, Clock))
        if unit_position is None and name == self._weight and not unit:
            others_units = [at for at, heading in enumerate(header) if units_column_for(heading) is not None]
            return [replace(source, doubts={at: header[at] for at in others_units})]
        if unit_position is None and unit and name.endswith(f"_{unit.symbol}") and not isinstance(question, Stature):
            return [replace(source, unit=None)]  # the field's name says it, and a bare number is read sooner
        return [source]

    def _unit_column(self, name: str, header: Sequence[str], position: int) -> int | None:
        """The column, such as `weight_unit`, that gives each row's unit."""
        if name not in self._measures:
            return None
        stems = (set(words_of(self._measures[name])), set(words_of(header[position])))
        return next((at for at, heading in enumerate(header) if units_column_for(heading) in stems), None)

    def _refuse_a_doubtful_weight(
        self, sources: Mapping[str, Sequence[Source]], header: Sequence[str], shows_pounds: bool
    ) -> None:
        """Whoever gives a height in inches, or formats some cells as pounds, may well give a weight in pounds."""
        if not self._weight or self._weight not in sources:
            return
        weight = sources[self._weight][0]
        heading = header[weight.position]
        if weight.unit_position is not None:
            return
        meaning, in_kilograms = self.heading(heading), self.options.as_typed(heading, "weight (kg)")
        is_bare, says_kilograms = meaning == Heading(self._weight), meaning == Heading(self._weight, KILOGRAM)
        if shows_pounds and (is_bare or (says_kilograms and plain(heading) not in self._renames)):
            raise UnusableFile(
                f"A number format in the workbook shows pounds or stones, and {heading} would be read as kilograms. "
                f"If that is right, give {in_kilograms}. If not, name the true unit in the heading, as in Weight (lb)."
            )
        heights = [each for name in sources if self._measures.get(name) == "height" for each in sources[name]]
        if is_bare and any(each.unit in (FOOT, INCH) or each.unit_position is not None for each in heights):
            raise UnusableFile(
                f"The heading {heading} states no unit, and the heights may be in feet or inches. Give "
                f"{self.options.as_typed(heading, 'weight (lb)')} or {in_kilograms}."
            )

    def _wrong_unit(self, name: str, heading: str) -> UnusableFile:
        refusal = f"The heading {heading} states a unit that {name} cannot be given in."
        if name not in self._measures:
            return UnusableFile(refusal)
        example = self.options.as_typed(heading, f"{self._measures[name]} (UNIT)")
        return UnusableFile(f"{refusal} Convert the column, or name its true unit as we spell it: {example}.")

    @cached_property
    def _values(self) -> dict[str | None, dict[str, str]]:
        """Their answers with ours: for the columns that have some of their own, and under `None` for the rest."""
        values: defaultdict[str | None, dict[str, str]] = defaultdict(dict, {None: {}})
        for theirs, ours in self.options.values.items():
            heading, colon, answer = theirs.partition(":")
            meaning = (self.heading(heading) or self._recognise(heading)) if colon else None
            values[meaning.name if meaning else None][plain(answer if meaning else theirs)] = ours
        return {name: values[None] | own for name, own in values.items()}
