"""The obesity level: a band of BMI, or of BMI-for-age in childhood."""

from bisect import bisect, bisect_left
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from weighpoint.card import Card
from weighpoint.errors import Caution
from weighpoint.forms.features import Feature, features_of
from weighpoint.forms.form import broken_rule
from weighpoint.forms.questions import Choice
from weighpoint.tasks import cautions, growth, levels
from weighpoint.tasks.body import Body
from weighpoint.tasks.habits import COMMON_HABITS, Habits
from weighpoint.tasks.levels import CUT_OFFS, LEVELS, CutOffs
from weighpoint.tasks.reply import Cautions, Explanation, Reply, Result, when_it_applies
from weighpoint.tasks.task import Outputs, Task

Category = Literal["thinness", "normal", "overweight", "obesity"]
CUT_OFF_WORDING = {"who": "WHO", "cdc": "CDC, for ages 5 to 19", "asian": "Asian, for adults"}
A_CHILDS_SEX = "Is required at this age, because girls and boys have different growth charts. Give the sex at birth."


class ObesityLevelForm(Habits, Body):
    """The obesity survey, under the data set's own names. An adult's level needs only age, height and weight."""

    cut_offs: Annotated[CutOffs | None, Choice("Whose cut-offs should apply?", CUT_OFF_WORDING, is_factor=False)] = None

    derived = dict.fromkeys(["band_bmi", "adult_equivalent_bmi"], ("Gender", "Age", "Height", "Weight"))

    @model_validator(mode="after")
    def _has_a_growth_chart(self) -> Self:
        if not self.sex and levels.growth_reference(self.cut_offs, self.age):
            raise broken_rule("required", A_CHILDS_SEX, at="Gender")
        return self

    def cautions(self) -> list[Caution]:
        return cautions.of_body(self.sex, self.age, self.height, self.weight, self.cut_offs)

    @property
    def band_bmi(self) -> float:
        return levels.band_bmi(self.sex, self.age, self.height, self.weight, self.cut_offs)

    @property
    def adult_equivalent_bmi(self) -> float:
        return levels.adult_equivalent_bmi(self.sex, self.age, self.height, self.weight, self.cut_offs)


class BmiForAge(Result):
    """Against the growth reference that `cut_offs` names."""

    z: float
    percentile: float
    category: Category


class WeightRange(Result):
    """At the person's height, both ends included. An open end is null."""

    min_kg: float | None
    max_kg: float | None


class ObesityLevelExplanation(Explanation):
    """The ranges are given by a model whose levels are bands of BMI."""

    level_weight: WeightRange | None = when_it_applies("The weights of the predicted level.")
    normal_weight: WeightRange | None = when_it_applies("The weights that count as normal.")


class ObesityLevelReply(Reply):
    bmi: float
    bmi_for_age: BmiForAge | None = when_it_applies("Under 18, or under 20 with the CDC's cut-offs.")
    cut_offs: CutOffs = Field(description="Those that applied: the WHO's, at an age that the chosen ones leave out.")
    cautions: Cautions
    explanation: ObesityLevelExplanation | None = when_it_applies("With `explain`.")


def _bmi_for_age(form: ObesityLevelForm) -> BmiForAge | None:
    if not (form.sex and (reference := levels.growth_reference(form.cut_offs, form.age))):
        return None
    z = reference.z_score(form.sex, form.age, form.weight / form.height**2)
    band = bisect((levels.NORMAL_FROM, levels.OVERWEIGHT_FROM, levels.OBESITY_FROM), form.band_bmi)
    return BmiForAge(z=z, percentile=growth.percentile(z), category=get_args(Category)[band])


def _weights(form: ObesityLevelForm, level: str) -> WeightRange:
    body = form.sex, form.age, form.height

    def first_tenth(cut_off: float) -> int:
        return bisect_left(range(10_000), cut_off, 1, key=lambda at: levels.band_bmi(*body, at / 10, form.cut_offs))

    band = [*map(str, LEVELS)].index(level)
    return WeightRange(
        min_kg=first_tenth(CUT_OFFS[band - 1]) / 10 if band else None,
        max_kg=(first_tenth(CUT_OFFS[band]) - 1) / 10 if band < len(CUT_OFFS) else None,
    )


class ObesityLevel(Task[ObesityLevelForm]):
    name = "obesity-level"
    title = "Obesity level"
    description = "One of seven levels, from underweight to obesity of type III. It is no diagnosis."
    form = ObesityLevelForm
    reply = ObesityLevelReply
    labels = LEVELS
    features = (*features_of(form, ranked=True), Feature(name="bmi", derived="band_bmi"))
    default_model = "abilstm"
    baseline = {"Gender": "Female", "Age": 30, "Height": 1.68, "Weight": 62, **COMMON_HABITS}
    examples = {
        "Man, 31": {"Gender": "Male", "Age": 31, "Height": 1.8, "Weight": 140, **COMMON_HABITS},
        "Woman, 45": {"Gender": "Female", "Age": 45, "Height": 1.62, "Weight": 68, **COMMON_HABITS},
        "Girl, 10": {"Gender": "Female", "Age": 10, "Height": 1.4, "Weight": 47, **COMMON_HABITS, "CALC": "no"},
    }

    def details(self, form: ObesityLevelForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        cut_offs = levels.applicable(form.cut_offs, form.age)
        return {"bmi": form.bmi, "bmi_for_age": _bmi_for_age(form), "cut_offs": cut_offs, "cautions": form.cautions()}

    def context(self, form: ObesityLevelForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        if not card.bmi_bands:
            return {}
        return {"level_weight": _weights(form, outputs["prediction"]), "normal_weight": _weights(form, "Normal_Weight")}

    def baseline_for(self, form: ObesityLevelForm) -> Mapping[str, Any]:
        baseline = {**self.baseline, "cut_offs": form.cut_offs} if form.cut_offs else self.baseline
        if not (form.sex and levels.growth_reference(form.cut_offs, form.age)):
            return baseline
        height, weight = growth.typical_body(form.sex, form.age)
        return {**baseline, "Gender": form.sex, "Age": form.age, "Height": height, "Weight": weight, "CALC": "no"}


OBESITY_LEVEL = ObesityLevel()
