"""The LOINC and SNOMED CT codes that are understood."""

from typing import NamedTuple

from weighpoint.fhir.datatypes import LOINC, SNOMED, part, parts
from weighpoint.forms.questions import Number, Question, Stature
from weighpoint.tasks.body import WEIGHT_LOINC


class Measure(NamedTuple):
    loinc: tuple[str, ...]
    """An Observation is of this measure if it has one of these."""
    synonyms: frozenset[str] = frozenset()
    """Further codes that leave it the person's own at that time, as those of a birth weight or a target do not."""


VITAL_SIGNS = frozenset({"8716-3", "85353-1"})
HEIGHT = Measure(
    (str(Stature.loinc), "3137-7", "8308-9"),  # also as measured, and standing
    VITAL_SIGNS
    | {"3138-5", "8301-4", "8306-3"}  # stated, estimated, lying
    | {"50373000", "248333004", "1153637007", "1162392001", "1162417005", "1162418000", "1162419008", "1230278008"},
)
WEIGHT = Measure(
    (WEIGHT_LOINC, "3141-9"),  # also as measured
    VITAL_SIGNS
    | {"3142-7", "8335-2", "8350-1", "8351-9"}  # stated, estimated, with clothes, without
    | {"27113001", "363808001", "424927000", "425024002", "735395000", "784399000", "1162415002", "1162416001"},
)
PREGNANCY = Measure(("82810-3",))
PREGNANT = frozenset({"77386006", "LA15173-0", "72892002", "47200007", "16356006"})  # also normal, high-risk, multiple
NOT_PREGNANT = frozenset({"60001007", "LA26683-5"})
_BY_LOINC = {code: measure for measure in (HEIGHT, WEIGHT, PREGNANCY) for code in measure.loinc}


def codes_in(concept: object) -> set[str]:
    """Of a CodeableConcept. No code is in both systems, and those of any other say nothing that can be understood."""
    return {str(each.get("code")) for each in parts(concept, "coding") if part(each, "system") in (LOINC, SNOMED)}


def measure_of(observation: object) -> Measure | None:
    return next((_BY_LOINC[code] for code in sorted(codes_in(part(observation, "code"))) if code in _BY_LOINC), None)


def is_narrowed(observation: object, measure: Measure) -> bool:
    """R4 lets further codes be more specific, and has a reader take them all into account."""
    return bool(codes_in(part(observation, "code")).difference(measure.loinc, measure.synonyms))


def loinc_codes(question: Question) -> tuple[str, ...]:
    if not (isinstance(question, Number) and question.loinc):
        return ()
    return _BY_LOINC[question.loinc].loinc if question.loinc in _BY_LOINC else (question.loinc,)
