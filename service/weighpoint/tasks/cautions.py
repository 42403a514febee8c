"""Every caution, in words for the person, and the rules for those that a body alone gives."""

from collections.abc import Iterable

from weighpoint.errors import Caution
from weighpoint.tasks import growth, levels
from weighpoint.tasks.levels import ADULT_AGE, NORMAL_FROM, OBESITY_FROM, CutOffs

SEVERELY_THIN_BMI, SEVERELY_THIN_Z = 16.0, -3.0  # the WHO's, for an adult and for a child
SEVERE_OBESITY_FROM = 35.0


def _urgent(code: str, detail: str) -> Caution:
    return Caution(code=code, severity="urgent", detail=detail)


def _advice(code: str, detail: str) -> Caution:
    return Caution(code=code, severity="advice", detail=detail)


SEVERE_THINNESS = _urgent(
    "severe_thinness",
    "This weight is dangerously low. Please see a doctor in the next few days, "
    "or today if you feel faint, weak or unwell.",
)
SKIPS_ALL_MEALS = _urgent(
    "skips_all_meals",
    "Going without breakfast, lunch and dinner is not safe. Please talk to a doctor in the next few days.",
)
UNDERWEIGHT = _advice(
    "underweight",
    "This weight is below the healthy range. Do not try to lose weight, and ask a doctor or nurse to look into why.",
)
CHILD_OBESITY = _advice(
    "child_obesity",
    "This weight is well above the healthy range for someone who is still growing. "
    "Ask a doctor or nurse for a check-up and for help that suits the age.",
)
SEVERE_OBESITY = _advice(
    "severe_obesity",
    "At this weight, diabetes and high blood pressure are more likely. "
    "Ask a doctor for a check-up, and about the help that is available.",
)
CHILD_DIETING = _advice(
    "child_dieting",
    "A diet can harm someone who is still growing. Under 18, try to lose weight only with a doctor or dietitian.",
)
SKIPS_TWO_MEALS = _advice(
    "skips_two_meals",
    "On one meal a day it is hard to get what your body needs. Ask a doctor or dietitian about regular meals.",
)
LOSS_TO_UNDERWEIGHT = _advice(
    "loss_to_underweight",
    "Losing 5% of your starting weight would take you below the healthy range. "
    "Talk to a doctor or dietitian before you try to lose weight.",
)
HEADING_FOR_UNDERWEIGHT = _advice(
    "heading_for_underweight",
    "Going on like this would take you below the healthy range. It is time to hold your weight. "
    "Talk to a doctor if that feels hard.",
)
LOSING_TOO_FAST = _advice(
    "losing_too_fast",
    "You are losing weight faster than is usually safe, which can cost muscle and cause gallstones. "
    "Unless a doctor planned this pace, slow down and talk to one.",
)
SEES_SELF_HEAVIER = _advice(
    "sees_self_heavier",
    "You see yourself as overweight, but your weight is not in that range. "
    "If your weight or shape worries you, talk to a doctor or nurse.",
)
GAIN_WITH_OBESITY = _advice(
    "gain_with_obesity",
    "Your aim is to gain weight, but your weight is already well above the healthy range. "
    "Check that aim with a doctor first.",
)


def in_order(cautions: Iterable[Caution]) -> list[Caution]:
    return sorted(cautions, key=lambda caution: caution.severity != "urgent")


def of_body(
    sex: str | None, age: float | None, metres: float | None, kilograms: float | None, cut_offs: CutOffs | None = None
) -> list[Caution]:
    """None, unless enough is known of the body to place it."""
    if not (age and metres and kilograms) or age < growth.YOUNGEST:
        return []
    reference = levels.growth_reference(cut_offs, age)
    if reference and not sex:  # what holds on both charts
        as_girl, as_boy = (of_body(each, age, metres, kilograms, cut_offs) for each in ("female", "male"))
        return [caution for caution in as_girl if caution in as_boy]
    band = levels.band_bmi(sex, age, metres, kilograms, cut_offs)
    if band < NORMAL_FROM:
        as_adult = age >= ADULT_AGE and levels.bmi(metres, kilograms) < SEVERELY_THIN_BMI
        as_child = reference and sex and reference.z_score(sex, age, kilograms / metres**2) < SEVERELY_THIN_Z
        return [SEVERE_THINNESS, UNDERWEIGHT] if as_adult or as_child else [UNDERWEIGHT]
    if age < ADULT_AGE:
        return [CHILD_OBESITY] if band >= OBESITY_FROM else []
    return [SEVERE_OBESITY] if band >= SEVERE_OBESITY_FROM else []
