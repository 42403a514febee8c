"""What a heading says: its words, and a unit, as in `Weight (lb)`, `WeightLbs` or `Your weight in pounds`."""

import re
import unicodedata

from weighpoint.forms.units import FOOT, INCH, POUND, STONE, Unit, find_unit

MIXED = ((FOOT, INCH), (STONE, POUND))
"""Units that people give together."""
UNREAD = re.compile(r"mm|millimet\w+|mos?|mths?|months?|wks?|weeks?|days?|libras?|livres?|pulgadas?|meses|mois|jin")
"""Words that are plainly units, though not ones that a form reads."""

_BRACKETED = re.compile(r"[(\[{]+([^()\[\]{}]*)[)\]}]*")
_WORD = re.compile(r"\d*[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_UNITS = re.compile(r"(?:^|_|(?<=eight))(?:units?|uom)(?:_?of_?measure(?:ment)?|_of)?(?:_|$)")
_WHO = "patient|person|user|client|member|subject|participant|record|chart"
_PERSON = re.compile(
    rf"({_WHO}|pat|pt|study|medicalrecord|nhs|customer|account|profile|dieter|employee)"
    r"(id|uu?id|mrn|no|nr|num|number|code|identifier|key|hash|email)|hospital(no|number)"
    rf"|({_WHO})(name)?|(id|uu?id|mrn)(no|number)?|(full|first|last|sur)?name|email(address)?"
)


def spaced(heading: str) -> str:
    """`dinner Time` for `dinnerTime`."""
    return _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", heading))


def words_of(heading: str) -> list[str]:
    return _WORD.findall(spaced(heading).casefold())


def unbracketed(heading: str) -> str:
    """Its words outside brackets, with underscores between."""
    return "_".join(words_of(_BRACKETED.sub(" ", spaced(heading))))


def bracketed(heading: str) -> list[str]:
    return [text.strip() for text in _BRACKETED.findall(unicodedata.normalize("NFKC", heading)) if text.strip()]


def names_a_person(heading: str) -> bool:
    """Whether a column with this heading probably does."""
    return bool(_PERSON.fullmatch("".join(words_of(heading))))


def units_column_for(heading: str) -> str | None:
    """If it heads a column of units, the words that say of what: `weight` for `WeightUnitOfMeasure`."""
    rest, found = _UNITS.subn("", "_".join(words_of(heading)))
    return rest if found else None


def names_measure(heading: str, measure: str) -> bool:
    """Whether the heading is the measure, and then nothing but what stands for a unit."""
    if not (outside := unbracketed(heading)).startswith(measure):
        return False
    rest = outside.removeprefix(measure).strip("_")
    return bool(as_unit(rest) or UNREAD.fullmatch(rest.removeprefix("in_")) if rest else bracketed(heading))


def stated_unit(heading: str, measure: str) -> Unit | str | None:
    """Text, if what stands where a unit would is not one unit that we read."""
    words = [word.removeprefix(measure) or word for word in unbracketed(heading).split("_")]  # weightlbs
    brackets = bracketed(heading)
    # Before a heading's end, "in", "a" and their like are words.
    named = [word for word in words[:-1] if len(word) > 1 and word != "in"] + words[-1:]
    if unread := next(filter(UNREAD.fullmatch, named + words_of(" ".join(brackets))), None):
        return unread
    units = [unit for text in named + brackets if (unit := as_unit(text))]
    if units:
        return _as_one(units) or " and ".join(unit.symbol for unit in units)
    return brackets[0] if brackets else None


def as_unit(text: str) -> Unit | None:
    """A whole phrase, such as `lbs.`, `in kg` or `ft/in`, or a UCUM code that has lost its brackets."""
    if unit := find_unit(text) or find_unit(f"[{text}]"):
        return unit
    words = [word for word in re.split(r"[\s_/,&+]+", text.casefold()) if word not in ("", "and")]
    units = [find_unit(word) for word in (words[1:] if words[:1] == ["in"] else words)]
    return _as_one([*filter(None, units)]) if units and all(units) else None


def _as_one(units: list[Unit]) -> Unit | None:
    """A bare number among feet and inches is feet."""
    distinct = tuple(dict.fromkeys(units))
    return distinct[0] if len(distinct) == 1 or distinct in MIXED else None
