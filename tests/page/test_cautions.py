"""What to do comes first, in the service's words, and a true answer is never shown as a typo."""

import re

from playwright.sync_api import expect

from tests.page.support import AGE, HEIGHT, WEIGHT, body
from tests.support import DIET, LEVEL, RISK
from weighpoint.tasks import TASKS, cautions
from weighpoint.tasks.body import IN_PREGNANCY

FORECAST = "obesity-forecast"
SKIPS_MEALS = {f"When do you eat {meal}": "I skip it" for meal in ("breakfast", "lunch", "dinner")}


def assert_urgent(visitor, caution):
    expect(visitor.result.locator(".urgent .headline")).to_have_text(caution.detail)
    expect(visitor.headline).to_be_in_viewport(ratio=1)
    visitor.does_not_read(re.compile(r"\d% chance|What moved it|In ten years"))


def links(visitor):
    return visitor.result.get_by_role("link").all_inner_texts()


def test_an_urgent_caution_is_the_headline_of_a_reply_and_of_a_refusal(server, visitor):
    visitor.open(server.url, DIET)
    visitor.unfold()
    assert visitor.sends(body("Female", 16, 165, 35) | {"diet for": "Fitness"} | SKIPS_MEALS).ok
    assert_urgent(visitor, cautions.SEVERE_THINNESS)
    expect(visitor.result.locator(".urgent")).to_contain_text(cautions.SKIPS_ALL_MEALS.detail)
    visitor.is_accessible()

    assert not visitor.sends({"diet for": "Weight loss"}).ok
    assert_urgent(visitor, cautions.SEVERE_THINNESS)
    visitor.reads("Losing weight is not advised")
    expect(visitor.error("diet for")).to_be_hidden()

    visitor.submit({"diet for": ""})  # an unfinished form knows the body all the same
    assert_urgent(visitor, cautions.SEVERE_THINNESS)
    expect(visitor.error("diet for")).to_have_text("Please answer this.")

    for task, words in [(LEVEL, "your BMI is 12.9"), (FORECAST, "There is no forecast under a BMI of 16")]:
        visitor.go_to(TASKS[task].title)
        visitor.submit({AGE: 30})
        assert_urgent(visitor, cautions.SEVERE_THINNESS)
        visitor.reads(words)
        assert not links(visitor)


def test_advice_comes_before_the_result_and_only_where_the_service_gives_it(server, visitor):
    visitor.open(server.url, LEVEL)
    for person, level, caution in [
        (body("Male", 45, 175, 129), "Obesity, type III", cautions.SEVERE_OBESITY),
        (body("Male", 10, 138, 80), "Obesity, type III", cautions.CHILD_OBESITY),
        (body("Female", 30, 175, 55), "Underweight", cautions.UNDERWEIGHT),
    ]:
        visitor.submit(person)
        expect(visitor.result).to_have_text(re.compile(f"^What to do{re.escape(caution.detail)}{level}"))
        expect(visitor.result.locator(".urgent")).to_be_hidden()
    visitor.submit(body("Male", 10, 138, 31))
    expect(visitor.result).to_have_text(re.compile("^Normal weight"))

    visitor.go_to(TASKS[DIET].title)
    visitor.submit({"diet for": "Weight loss"})
    expect(visitor.headline).to_have_text("This aim is not safe for you")
    visitor.reads(cautions.CHILD_DIETING.detail)


def test_someone_who_is_not_covered_is_told_why_and_where_to_go(server, visitor):
    level, diet, risk = (TASKS[task].title for task in (LEVEL, DIET, RISK))
    visitor.open(server.url, FORECAST)
    visitor.submit(body("Female", 16, 165, 55))
    visitor.reads("This tab does not cover you", "aged 18 to 70")
    assert links(visitor) == [level, diet, risk]
    expect(visitor.error(AGE)).to_be_hidden()
    visitor.is_accessible()
    visitor.submit({AGE: 75})
    visitor.result.get_by_role("link", name=risk).click()

    visitor.submit({AGE: 15, "tried to lose": "No"})
    visitor.reads("aged 16 to")
    assert links(visitor) == [level, diet]
    visitor.result.get_by_role("link", name=level).click()
    visitor.submit()
    visitor.reads("girls aged 15")

    visitor.submit({AGE: 4, HEIGHT: 102, WEIGHT: 16})
    visitor.reads("aged 5 to", "No other tab covers you either")
    visitor.submit(body("Female", 30, 165, 75) | {"pregnant": "Yes"})
    visitor.reads(IN_PREGNANCY)
    assert not links(visitor)


def test_a_models_own_limit_offers_the_recommended_model(server, visitor):
    visitor.open(server.url, DIET)
    visitor.model("nhanes")
    visitor.submit(body("Male", 40, 175, 80) | {"diet for": "Fitness"})
    visitor.reads("This model does not cover you", "no result for “Fitness”")
    visitor.press("Use the recommended model, which does")
    visitor.reads("chance of sticking to the diet")
    expect(visitor.page.get_by_text("the model is anga")).to_be_visible()
