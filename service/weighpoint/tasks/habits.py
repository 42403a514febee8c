"""The lifestyle questions of the obesity survey (Palechor and de la Hoz Manotas, 2019)."""

from typing import Annotated, Literal

from pydantic import Field

from weighpoint.forms.form import Form
from weighpoint.forms.questions import Choice, Number, YesNo
from weighpoint.forms.spelling import NO

NoOrYes = Literal["no", "yes"]
HowOften = Literal["no", "Sometimes", "Frequently", "Always"]
Transport = Literal["Automobile", "Motorbike", "Bike", "Public_Transportation", "Walking"]

VEGETABLES = {1: "Never", 2: "Sometimes", 3: "Always"}
MEALS = {1: "One or two", 3: "Three", 4: "More than three"}
WATER = {1: "Under 1 litre", 2: "1-2 litres", 3: "Over 2 litres"}
ACTIVITY = {0: "Not at all", 1: "1-2 days", 2: "2-4 days", 3: "4 days or more"}
SCREENS = {0: "0-2 hours", 1: "3-5 hours", 2: "Over 5 hours"}
TRANSPORT = {"Automobile": "Car", "Bike": "Bicycle", "Public_Transportation": "Public transport", "Walking": "On foot"}


def _how_often(text: str) -> Choice:
    return Choice(text, {"no": "Never"}, dict.fromkeys(NO, "no"))


class Habits(Form):
    """Each is required only by a model whose card `needs` it."""

    family_history: Annotated[
        NoOrYes | None, YesNo("Is or was anyone in your family overweight?", also_called=("family_history",))
    ] = Field(None, alias="family_history_with_overweight")
    rich_food: Annotated[NoOrYes | None, YesNo("Do you often eat food that is high in calories?")] = Field(
        None, alias="FAVC"
    )
    vegetables: Annotated[float | None, Number("How often do your meals have vegetables?", wording=VEGETABLES)] = Field(
        None, alias="FCVC", ge=1, le=3
    )
    meals: Annotated[float | None, Number("How many main meals do you eat a day?", wording=MEALS)] = Field(
        None, alias="NCP", ge=1, le=4
    )
    snacks: Annotated[HowOften | None, _how_often("How often do you eat between meals?")] = Field(None, alias="CAEC")
    smokes: Annotated[NoOrYes | None, YesNo("Are you a smoker?")] = Field(None, alias="SMOKE")
    water: Annotated[float | None, Number("How much water do you have in a day?", wording=WATER)] = Field(
        None, alias="CH2O", ge=1, le=3
    )
    counts_calories: Annotated[NoOrYes | None, YesNo("Do you keep count of your calories?")] = Field(None, alias="SCC")
    activity: Annotated[
        float | None,
        Number("On how many days a week are you physically active?", wording=ACTIVITY, spellings={"4-5_days": 3}),
    ] = Field(None, alias="FAF", ge=0, le=3)
    screen_time: Annotated[float | None, Number("How long are you at a screen each day?", wording=SCREENS)] = Field(
        None, alias="TUE", ge=0, le=2
    )
    alcohol: Annotated[HowOften | None, _how_often("How often do you have alcohol?")] = Field(None, alias="CALC")
    transport: Annotated[Transport | None, Choice("How do you usually get around?", TRANSPORT)] = Field(
        None, alias="MTRANS"
    )


COMMON_HABITS: dict[str, float | str] = {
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
