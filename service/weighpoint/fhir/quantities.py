"""A Quantity as an answer."""

from weighpoint.fhir.datatypes import Quantity
from weighpoint.forms.questions import Number, Question, Stature
from weighpoint.forms.units import CENTIMETRE, METRE, UNITS, find_unit


def as_answer(quantity: Quantity, question: Question) -> str:
    """As a person would type it, so that the form converts and checks it. Raises `ValueError` with the cause."""
    if not isinstance(question, Number) or not question.unit:
        raise ValueError(question.allowed)
    if "value" not in quantity or quantity.get("comparator"):
        raise ValueError("Must be a Quantity with a value and no comparator.")
    code, typed = quantity.get("code"), quantity.get("unit")
    unit = find_unit(code or typed or "")
    if not unit or unit.dimension != question.unit.dimension:
        codes = (each.ucum for each in UNITS if each.dimension == question.unit.dimension)
        raise ValueError(f"Must have one of the unit codes: {', '.join(codes)}.")
    if code and typed and find_unit(typed) not in (unit, None):
        raise ValueError("Must have a unit and a code that agree.")
    measured = f"{quantity['value']} {unit.symbol}"
    if isinstance(question, Stature) and unit not in (METRE, CENTIMETRE):
        # Typed inches would put a plain weight in doubt, but a Quantity's say nothing of another item's unit.
        return f"{question.read(measured)} {question.unit.symbol}"
    return measured
