"""FHIR R4: a form as a Questionnaire, a QuestionnaireResponse as answers, a reply as a RiskAssessment."""

from typing import Any

Resource = dict[str, Any]

UNITS: dict[str, dict[str, float]] = {
    "m": {"m": 1, "cm": 0.01, "[in_i]": 0.0254},
    "cm": {"m": 100, "cm": 1, "[in_i]": 2.54},
    "kg": {"kg": 1, "[lb_av]": 0.45359237},
    "years": {"a": 1},
}
"""For each unit of a form, the UCUM codes that convert to it."""
