"""Refusing a table whose bare numbers may not be in the units that a form assumes."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, cast

from weighpoint.errors import UnusableFile
from weighpoint.files.columns import Amounts, Column
from weighpoint.files.headings import UNREAD, as_unit, units_column_for, words_of
from weighpoint.files.table import Table, as_text
from weighpoint.files.wanted import Wanted
from weighpoint.forms.questions import Number, Question, Stature
from weighpoint.forms.spelling import plain
from weighpoint.forms.units import CENTIMETRE, FOOT, INCH, KILOGRAM, METRE, POUND, STONE, YEAR
from weighpoint.tasks import levels

ROWS_LOOKED_AT = 1000
FEWEST_ROWS = 5
"""Of fewer people, most may well have obesity of type III."""
TYPE_THREE_FROM, SUPER_OBESITY_FROM = levels.CUT_OFFS[-1], 50
"""Read as kilograms, the pounds of almost anybody give the first BMI. Few of any clinic reach the second."""
USUAL_METRES = 1.75
"""For a log, which need not have heights."""
INCHES = (36, 90)
"""Heights that are possible in inches, and in neither metres nor centimetres."""
_IMPERIAL = re.compile(r"imperial|lbs?|pounds?|st|stones?|oz|ounces?")


def check_units(table: Table, wanted: Wanted, columns: Mapping[str, Column]) -> list[str]:
    """Raises `UnusableFile`, with the option that settles the matter. Returns notes of what could not be checked."""
    amounts = {name: column for name, column in columns.items() if isinstance(column, Amounts)}
    _refuse_a_row_of_units(table, amounts)
    weights = {name: each for name, each in amounts.items() if each.is_bare and each.question.unit is KILOGRAM}
    height, weight = (amounts.get(wanted.question_called(name) or "") for name in ("height", "weight"))
    if height and height.is_bare and _looks_like_inches(table, height):
        fix = {height.heading: "height (in)"}
        fix |= {column.heading: f"{wanted.measures[name]} (lb)" for name, column in weights.items()}
        raise UnusableFile(
            f"The heights look like inches{', and the weights like pounds' * bool(weights)}. If they are, give "
            f"{wanted.options.mapping(fix)}. If heights and weights are swapped, correct the headings."
        )
    for name, column in weights.items():
        if reason := _imperial_elsewhere(table, wanted, amounts, name):
            raise _asking_the_unit(wanted, column, f"states no unit, and {reason}")
    return _check_for_pounds(table, wanted, columns, weight) if weight else []


def _check_for_pounds(table: Table, wanted: Wanted, columns: Mapping[str, Column], weight: Amounts) -> list[str]:
    """A workbook can show `203 lb` for a cell that holds a bare 203, whatever its heading says."""
    is_mapped = wanted.is_mapped(weight.heading)
    if not weight.is_bare:
        is_in_doubt = table.is_workbook and weight.unit is KILOGRAM and not is_mapped
        if is_in_doubt and _most_reach(SUPER_OBESITY_FROM, table, wanted, columns):
            reason = f"says kilograms, but most of these people would then have a BMI of {SUPER_OBESITY_FROM} or more"
            raise UnusableFile(
                f"The heading {weight.heading} {reason}. If the cells show pounds, correct the heading. "
                f"Otherwise give {wanted.options.mapping({weight.heading: 'weight (kg)'})}."
            )
        return []
    is_heavy = _most_reach(TYPE_THREE_FROM, table, wanted, columns)
    has_our_name = is_mapped or plain(weight.heading) == plain(weight.question.name)
    if is_heavy and (table.is_workbook or not has_our_name or len([*_top(table, weight)]) >= FEWEST_ROWS):
        reason = "states no unit, and as kilograms, most of these people would have obesity of type III"
        raise _asking_the_unit(wanted, weight, reason)
    note = f"The heading {weight.heading} states no unit, so its bare numbers were read as kilograms."
    return [note] if is_heavy or wanted.question_called("height") not in columns else []


def _asking_the_unit(wanted: Wanted, weight: Amounts, reason: str) -> UnusableFile:
    measure = wanted.measures[weight.question.name]
    fixes = (wanted.options.mapping({weight.heading: f"{measure} ({unit})"}) for unit in ("lb", "kg"))
    return UnusableFile(f"The heading {weight.heading} {reason}. Give {' or '.join(fixes)}.")


def _top(table: Table, *columns: Column | None) -> Iterator[tuple[Any, ...]]:
    """The first rows' answers."""
    chunks = ([each.read(chunk) if each else [None] * len(chunk.lines) for each in columns] for chunk in table.chunks())
    return islice((row for cells in chunks for row in zip(*cells, strict=True)), ROWS_LOOKED_AT)


def _most_reach(least_bmi: float, table: Table, wanted: Wanted, columns: Mapping[str, Column]) -> bool:
    """Rows that would fail anyway have no say."""
    names = [wanted.question_called(name) or "" for name in ("sex", "age", "height", "weight")]
    questions = list(map(wanted.questions.get, names))
    is_bare = cast(Amounts, columns[names[3]]).is_bare  # where a `Measurement` had a unit in its cell
    verdicts = []
    for row in _top(table, *map(columns.get, names)):
        with suppress(ValueError):
            sex, age, height, weight = map(_answer, questions, row)
            metres = wanted.units[names[2]].convert(height, METRE) if height else wanted.entries and USUAL_METRES
            if metres and weight and (type(weight) is float or not is_bare):
                bmi = levels.band_bmi(sex, age, metres, weight) if sex and age else levels.bmi(metres, weight)
                verdicts.append(bmi >= least_bmi)
    return sum(verdicts) > len(verdicts) / 2


def _answer(question: Question | None, cell: object) -> Any:
    """Raises `ValueError` unless the question takes it."""
    answer: Any = question and question.read(cell)
    if isinstance(question, Number) and answer is not None and not question.low <= answer <= question.high:
        raise ValueError
    return answer


def _looks_like_inches(table: Table, height: Amounts) -> bool:
    verdicts = []
    for [cell] in _top(table, height):
        with suppress(ValueError):
            if (number := height.number(cell)) is not None:
                verdicts.append(type(number) is float and INCHES[0] <= number < INCHES[1])
    return sum(verdicts) > max(len(verdicts) / 2, 1)  # one alone is that row's fault


def _imperial_elsewhere(table: Table, wanted: Wanted, amounts: Mapping[str, Amounts], name: str) -> str | None:
    """These signs hold however few the rows are, and where only some of them are in pounds."""
    for other in amounts.values():
        if other.unit in (FOOT, INCH, POUND, STONE) or (other.units and other.question.unit is not YEAR):
            return f"{other.heading} may be in imperial units"
    for position, heading in enumerate(table.header):
        words = (word for text in table.texts(position) for word in words_of(text))
        if units_column_for(heading) is not None and any(map(_IMPERIAL.fullmatch, words)):
            fix = wanted.options.mapping({heading: f"{wanted.measures[name]} unit"})
            return f"the column {heading} names imperial units (if it gives each row's, say so with {fix})"
    return None


def _refuse_a_row_of_units(table: Table, amounts: Mapping[str, Amounts]) -> None:
    """With `lb` above or under the heading `Weight`, or `months` with `Age`, the rows would be misread."""
    top = next(table.chunks(), None)
    for name, column in amounts.items():
        at, question = column.position, column.question
        assumed = [METRE, CENTIMETRE] if isinstance(question, Stature) else [question.unit]
        cells = [("above", row[at]) for row in table.above if at < len(row)]
        for where, cell in [*cells, ("under", top and top.columns[at][0])]:
            stated = as_unit(text := as_text(cell).strip(" ()[]"))
            if UNREAD.fullmatch(plain(text)) or stated not in (None, *([column.unit] if column.unit else assumed)):
                raise UnusableFile(
                    f"A row {where} the header gives {name} in {stated.words if stated else text}. "
                    "Put the unit in the heading, and remove that row."
                )
