import re

import pytest
from playwright.sync_api import expect

from tests.page.support import AGE, SEX, WEIGHT, body
from tests.support import DIET, LEVEL, RISK

FORECAST = "obesity-forecast"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_an_adults_figures_agree_with_their_level(server, visitor):
    visitor.open(server.url, LEVEL)
    expect(visitor.field("cut-offs").locator("option:checked")).to_have_text("Default: the WHO's")
    visitor.submit(body("Female", 45, 162, 74) | {"cut-offs": "Asian, for adults"})
    visitor.reads("Obesity, type I", "BMI is 28.2", "Asian cut-offs")
    band = visitor.result.locator(".band").nth(4).bounding_box()
    assert band["x"] < middle(visitor.result.locator(".marker"))[0] < band["x"] + band["width"]

    visitor.model("self-report")
    visitor.submit(body("Female", 45, 162, 78) | {"cut-offs": "WHO"})
    visitor.reads("Obesity, type I", "BMI is 29.7", "By itself that BMI is “Overweight, level II”")
    visitor.does_not_read("This level")


@pytest.mark.parametrize("units", ["ft, lb", "ft, st"])
def test_every_weight_in_a_range_has_its_level_and_the_persons_own_is_in_it(server, visitor, units):
    def level(inches, pounds):
        return server.predict(LEVEL, {"Age": 45, "Height": f"{inches} in", "Weight": f"{pounds} lb"}).json()

    def in_pounds(end):
        *stones, pounds = map(float, re.findall(r"[\d.]+", end))
        return 14 * sum(stones) + pounds

    visitor.open(server.url, LEVEL)
    for inches, pounds in [(69, 150), (69, 169), (65, 150), (62, 101), (74, 240)]:
        weight = pounds if units == "ft, lb" else divmod(pounds, 14)
        visitor.units(units)
        visitor.submit(body("Female", 45, divmod(inches, 12), weight))
        own = level(inches, pounds)
        visitor.reads(f"BMI is {own['bmi']}")
        shown = [[*map(in_pounds, each.split(" to "))] for each in visitor.result.locator("dd").all_inner_texts()]
        assert {level(inches, end)["prediction"] for end in shown[0]} == {"Normal_Weight"}
        assert {level(inches, end)["prediction"] for end in shown[-1]} == {own["prediction"]}
        assert shown[-1][0] <= pounds <= shown[-1][1]


def test_cut_offs_say_whom_they_are_for_what_the_whos_give_and_when_they_did_not_apply(server, visitor):
    visitor.open(server.url, LEVEL)
    expect(visitor.field("cut-offs")).to_contain_text(re.compile("Asian origin.*doctors in the US"))
    visitor.submit(body("Male", 19, 175, 78) | {"cut-offs": "CDC, for ages 5 to 19"})
    visitor.reads("Normal weight", "your BMI", "men aged 19", "The WHO's would give “Overweight, level I”.")
    visitor.submit({WEIGHT: 68})
    visitor.reads("This is by the CDC's cut-offs.")
    visitor.does_not_read("would give")
    visitor.submit({AGE: 40})
    visitor.reads("You chose the CDC's cut-offs, but they are not for this age, so the WHO's applied.")
    visitor.submit({WEIGHT: 73, "cut-offs": "Asian, for adults"})
    visitor.reads("Overweight, level I", "The WHO's would give “Normal weight”.")
    visitor.submit({AGE: 16})
    visitor.reads("You chose the Asian cut-offs", "boys aged 16")


def test_a_child_is_told_in_a_sentence_and_drawn_in_the_right_area(server, visitor):
    visitor.open(server.url, LEVEL)
    in_area = """(dot) => [...dot.parentNode.querySelectorAll("polygon")]
        .findIndex((area) => area.isPointInFill(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value)))"""
    for kilograms, cut_offs, area, words in [
        (45, "WHO", 3, "On the WHO's growth chart, fewer than 1 in 100 boys aged 10 have a higher one"),
        (24, "WHO", 0, "fewer than 1 in 100 boys aged 10 have a lower one"),
        (37, "WHO", 2, "about 11 in 100 boys aged 10 have a higher one"),
        (37, "CDC, for ages 5 to 19", 1, "On the CDC's"),
    ]:
        visitor.submit(body("Male", 10, 138, kilograms) | {"cut-offs": cut_offs})
        visitor.reads(words, "Normal weight at this height")
        assert visitor.result.locator("circle").evaluate(in_area) == area
        assert ("doctor" in visitor.result.inner_text()) == (area in (0, 3))
    visitor.does_not_read(re.compile("percentile|What moved it"))


def test_the_risk_tab_asks_four_questions_and_quotes_the_figure_for_those_answered(server, visitor):
    visitor.open(server.url, RISK)
    expect(visitor.page.locator(".field")).to_have_count(len(["sex", "age", "pregnant"]) + 4)
    visitor.submit({SEX: "Male", AGE: 30})
    expect(visitor.error("see your own weight")).to_have_text("Please answer this, or any of the others.")
    visitor.submit({"tried to lose": "Yes"})
    expect(visitor.headline).to_have_text("Get weighed: your chance of obesity is raised")
    visitor.reads("69 times in 100 from this one answer")
    visitor.does_not_read("It misses")
    visitor.submit({"like to weigh": "The same"})
    visitor.reads("76 times in 100 from the most telling")
    visitor.submit({"see your own weight": "Underweight", "a doctor ever": "No"})
    expect(visitor.headline).to_have_text("Your chance of obesity is not raised")
    visitor.reads("88 times in 100, where", "It misses about 14 in 100", "false alarm", "a weight that is too low")

    visitor.model("screen")
    visitor.submit({"family overweight": "Yes"})
    visitor.reads("67 times in 100")


def test_a_diet_leads_with_the_chance_its_own_models_outcome_and_one_average(server, visitor):
    visitor.open(server.url, DIET)
    visitor.unfold()
    visitor.answer(body("Male", 52, 176, 98) | {"diet for": "Weight loss", "smoker": "No", "eat lunch": "1:00 pm"})
    for model in ("nhanes", "anga"):
        visitor.model(model)
        response = visitor.sends()
        assert ("lunch_time" in response.request.post_data_json) == (model == "anga")
        card = server.http.get(f"/models/{DIET}/{model}").json()
        chance = f"{response.json()['probabilities']['adherent']:.0%}"
        expect(visitor.headline).to_have_text(f"{chance} chance of sticking to the diet")
        visitor.reads(card["outcome"][1:], f"On average {card['base_rate']:.0%}", "How far to trust this: not far.")
        percentages = set(re.findall(r"\d+%", visitor.result.inner_text()))
        assert percentages == {chance, f"{card['base_rate']:.0%}", "5%"}
    visitor.unfold()
    visitor.reads("For developers", card["summary"], *card["limits"])


def test_a_reason_points_the_same_way_whichever_label_is_likelier(server, visitor):
    visitor.open(server.url, DIET)
    visitor.model("nhanes")
    predictions = set()
    for kilograms in (70, 200):
        reply = visitor.sends(body("Female", 34, 163, kilograms) | {"diet for": "Weight loss"}).json()
        predictions.add(reply["prediction"])
        expect(visitor.headline).to_be_visible()
        points = [
            float(text.replace("\u2212", "-")) for text in visitor.result.locator(".signed b").all_text_contents()
        ]
        moved = reply["probabilities"]["adherent"] - reply["explanation"]["baseline"]["probability"]
        assert abs(sum(points) - 100 * moved) < 0.5
    assert len(predictions) == 2
    expect(visitor.result.locator(".signed li", has_text=WEIGHT)).to_contain_text("200 kg")


def test_a_forecast_sets_now_against_ten_years_on(server, visitor):
    visitor.open(server.url, FORECAST)
    visitor.submit(body("Male", 28, 180, 89))
    reply = server.predict(FORECAST, {"Gender": "Male", "Age": 28, "Height": 1.8, "Weight": 89}).json()
    expect(visitor.headline).to_have_text(f"{reply['chance_of_obesity']:.0%} chance of obesity in ten years")
    visitor.reads("“Overweight, level II” by the WHO's cut-offs")
    now = visitor.result.get_by_role("row").filter(has_text="You")
    expect(now).to_have_text(f"Overweight, level IIYou{reply['probabilities']['Overweight_Level_II']:.0%}")
