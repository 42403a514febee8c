"""The lifestyle questions of the obesity survey (Palechor and de la Hoz Manotas, 2019)."""

from weighpoint.questions import NO, Choice, Number, Question, YesNo


def sex_question(female: str, male: str) -> Choice:
    spellings = {"woman": female, "f": female, "man": male, "m": male}
    return Choice("What is your sex?", {female: "Female", male: "Male"}, spellings)


def _how_often(text: str) -> Choice:
    options = {"no": "Never", "Sometimes": "Sometimes", "Frequently": "Frequently", "Always": "Always"}
    return Choice(text, options, dict.fromkeys(NO, "no"))


def _scale(text: str, wording: dict[int, str]) -> Number:
    return Number(text, min(wording), max(wording), wording=wording)


HABITS: dict[str, Question] = {
    "family_history_with_overweight": YesNo(
        "Is or was anyone in your family overweight?", also_called="family_history"
    ),
    "FAVC": YesNo("Do you often eat food that is high in calories?"),
    "FCVC": _scale("How often do your meals have vegetables?", {1: "Never", 2: "Sometimes", 3: "Always"}),
    "NCP": _scale("How many main meals do you eat a day?", {1: "One or two", 3: "Three", 4: "More than three"}),
    "CAEC": _how_often("How often do you eat between meals?"),
    "SMOKE": YesNo("Are you a smoker?"),
    "CH2O": _scale("How much water do you have in a day?", {1: "Under 1 litre", 2: "1-2 litres", 3: "Over 2 litres"}),
    "SCC": YesNo("Do you keep count of your calories?"),
    "FAF": _scale(
        "On how many days a week are you physically active?",
        {0: "Not at all", 1: "1-2 days", 2: "2-4 days", 3: "4-5 days"},
    ),
    "TUE": _scale("How long are you at a screen each day?", {0: "0-2 hours", 1: "3-5 hours", 2: "Over 5 hours"}),
    "CALC": _how_often("How often do you have alcohol?"),
    "MTRANS": Choice(
        "How do you usually get around?",
        {
            "Automobile": "Car",
            "Motorbike": "Motorbike",
            "Bike": "Bicycle",
            "Public_Transportation": "Public transport",
            "Walking": "On foot",
        },
    ),
}

COMMON_HABITS = {
    "family_history_with_overweight": "yes",
    "FAVC": "yes",
    "FCVC": 2,
    "NCP": 3,
    "CAEC": "Sometimes",
    "SMOKE": "no",
    "CH2O": 2,
    "SCC": "no",
    "FAF": 1,
    "TUE": 0,
    "CALC": "Sometimes",
    "MTRANS": "Public_Transportation",
}
