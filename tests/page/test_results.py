import re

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
    visitor.units("ft, lb")
    visitor.submit(body("Female", 45, (5, 5), 150))
    visitor.reads("Overweight, level I", "BMI is 25.0", "to 149 lb", "150 to")

    visitor.units("cm, kg")
    visitor.submit(body("Female", 45, 162, 74) | {"cut-offs": "Asian, for adults"})
    visitor.reads("Obesity, type I", "BMI is 28.2", "Asian cut-offs")
    band = visitor.result.locator(".band").nth(4).bounding_box()
    assert band["x"] < middle(visitor.result.locator(".marker"))[0] < band["x"] + band["width"]

    visitor.model("self-report")
    visitor.submit(body("Female", 45, 162, 78) | {"cut-offs": "WHO"})
    outcome = server.http.get(f"/models/{LEVEL}/self-report").json()["outcome"]
    visitor.reads("Obesity, type I", "BMI is 29.7", "By itself that BMI is “Overweight, level II”", outcome)
    expect(visitor.result).not_to_contain_text("This level")


def test_a_child_is_told_in_a_sentence_and_drawn_in_the_right_area(server, visitor):
    visitor.open(server.url, LEVEL)
    in_area = """(dot) => [...dot.parentNode.querySelectorAll("polygon")]
        .findIndex((area) => area.isPointInFill(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value)))"""
    for kilograms, cut_offs, area, words in [
        (45, "WHO", 3, "In the WHO's growth reference, fewer than 1 in 100 boys aged 10 have a higher one"),
        (24, "WHO", 0, "fewer than 1 in 100 boys aged 10 have a lower one"),
        (37, "WHO", 2, "about 11 in 100 boys aged 10 have a higher one"),
        (37, "CDC, for ages 5 to 19", 1, "In the CDC's"),
    ]:
        visitor.submit(body("Male", 10, 138, kilograms) | {"cut-offs": cut_offs})
        visitor.reads(words, "Normal weight at this height")
        assert visitor.result.locator("circle").evaluate(in_area) == area
        assert ("See a doctor" in visitor.result.inner_text()) == (area == 0)
    expect(visitor.result).not_to_contain_text(re.compile("percentile|What moved it"))


def test_a_risk_leads_with_the_flag_and_what_to_do(server, visitor):
    visitor.open(server.url, RISK)
    expect(visitor.field("family overweight")).to_contain_text("Only if you skip the others")
    visitor.submit({SEX: "Male", AGE: 25})
    expect(visitor.error("family overweight")).to_have_text("Please answer this, or any of the others.")
    visitor.submit({"family overweight": "Yes"})
    expect(visitor.headline).to_have_text("Get weighed: your chance of obesity is raised")
    visitor.reads("It misses about", "false alarm", "Tested on 472 people, each kept out of its training")

    visitor.submit({AGE: 52})
    expect(visitor.error("see your own weight")).to_contain_text("this or any other question about your own weight")
    expect(visitor.field("see your own weight")).not_to_contain_text("Optional")
    visitor.submit({"like to weigh": "The same"})
    expect(visitor.headline).to_have_text("Your chance of obesity is not raised")
    visitor.reads("no action", "even an average chance counts as raised")
    expect(visitor.result).not_to_contain_text("far too")
    visitor.submit({"see your own weight": "Underweight"})
    visitor.reads("see a doctor")


def test_someone_underweight_is_sent_to_a_doctor(server, visitor):
    visitor.open(server.url, LEVEL)
    visitor.submit(body("Female", 30, 175, 55))
    visitor.reads("Underweight", "See a doctor about this weight")
    visitor.submit({WEIGHT: 31})
    visitor.reads("See a doctor as soon as you can")
    expect(visitor.result).not_to_contain_text("muscle")

    visitor.go_to("Obesity level in ten years")
    visitor.submit()
    expect(visitor.headline).to_have_text("You are underweight today")
    visitor.reads("See a doctor as soon as you can", "No forecast can be trusted")
    expect(visitor.result.get_by_role("table")).to_be_hidden()
    visitor.submit({WEIGHT: 55})
    visitor.reads("You are underweight today", "See a doctor about this weight", "In ten years")

    visitor.go_to("Diet adherence")
    visitor.submit(body("Female", 16, 165, 52) | {"diet for": "Weight loss"})
    expect(visitor.error("diet for")).to_contain_text("Please talk to a doctor")


def test_a_diet_leads_with_the_chance_and_its_own_models_outcome(server, visitor):
    visitor.open(server.url, DIET)
    visitor.unfold()
    visitor.answer(body("Male", 52, 176, 118) | {"diet for": "Weight loss", "smoker": "No", "eat lunch": "1:00 pm"})
    answers = {"sex": "male", "age": 52, "height_cm": 176, "weight_kg": 118, "referral_reason": "weight_loss"}
    for model, predicted in [("nhanes", "32%"), ("anga", "25%")]:
        visitor.model(model)
        visitor.submit()
        card = server.http.get(f"/models/{DIET}/{model}").json()
        reply = server.predict(DIET, answers | {"smokes": False, "lunch_time": "13:00"}, model=model).json()
        expect(visitor.headline).to_have_text(
            f"{reply['probabilities']['adherent']:.0%} chance of sticking to the diet"
        )
        visitor.reads(card["outcome"], f"On average {card['base_rate']:.0%}", "The signal is weak", "that you left out")
        visitor.reads("may be far too high", f"predicted {predicted} on average. The true figure was 13%.")
        lowest_auc = next(each for each in card["metrics"] if each["name"] == "AUC")["interval"][0]
        assert ("could be luck" in visitor.result.inner_text()) == (lowest_auc <= 0.5)
        if model == "nhanes":
            expect(visitor.result.locator("p:has-text('It ignores') + ul")).to_contain_text("When do you eat lunch?")

    visitor.submit({f"When do you eat {meal}": "I skip it" for meal in ("breakfast", "lunch", "dinner")})
    visitor.reads("Talk this over", "Breakfast, lunch and dinner are all skipped.")


def test_a_reason_points_the_same_way_whichever_label_is_likelier(server, visitor):
    visitor.open(server.url, DIET)
    predictions = set()
    for example in ("Woman, 34", "Man, 52, few answers", "Man, 22, to gain weight"):
        with visitor.page.expect_response("**/predict/**") as answered:
            visitor.press(example)
        reply = answered.value.json()
        predictions.add(reply["prediction"])
        expect(visitor.headline).to_be_visible()
        points = [
            float(text.replace("\u2212", "-")) for text in visitor.result.locator(".signed b").all_text_contents()
        ]
        moved = reply["probabilities"]["adherent"] - reply["explanation"]["baseline"]["probability"]
        assert abs(sum(points) - 100 * moved) < 0.5
    assert predictions == {"not_adherent"}
    expect(visitor.result.locator(".signed li", has_text="diet for")).to_contain_text("Weight gain")


def test_a_forecast_sets_now_against_ten_years_on(server, visitor):
    visitor.open(server.url, FORECAST)
    visitor.submit(body("Male", 28, 180, 89))
    reply = server.predict(FORECAST, {"Gender": "Male", "Age": 28, "Height": 1.8, "Weight": 89}).json()
    expect(visitor.headline).to_have_text(f"{reply['chance_of_obesity']:.0%} chance of obesity in ten years")
    visitor.reads("“Overweight, level II” by the WHO's cut-offs")
    now = visitor.result.get_by_role("row").filter(has_text="You")
    expect(now).to_have_text(f"Overweight, level IIYou{reply['probabilities']['Overweight_Level_II']:.0%}")
