import re

import pytest
from playwright.sync_api import expect

from tests.page.support import AGE, HEIGHT, SEX, WEIGHT, body
from tests.support import DIET, LEVEL, RISK
from weighpoint.tasks import TASKS


def test_a_height_is_understood_whole_however_it_is_typed(server, visitor):
    visitor.open(server.url, LEVEL)
    visitor.answer(body("Male", 40, "5'9", "203 lb"))
    visitor.units("ft, lb")
    visitor.submit()
    visitor.reads("BMI is 30.0")
    for height in [(5, 9), ("", 69), ("5'-9\"", ""), ("5 ft, 9 in", ""), ("69 in", "")]:
        visitor.answer({HEIGHT: height, WEIGHT: 203})
        expect(visitor.headline).to_be_hidden()
        visitor.submit()
        visitor.reads("BMI is 30.0")
    for height in [("5.9", ""), ("5 9", ""), ("5'9", 3), (69, "")]:
        visitor.submit({HEIGHT: height})
        expect(visitor.error(HEIGHT)).to_contain_text("from 3 ft 0 in to 8 ft 2 in")


def test_a_change_of_units_changes_no_answer(server, visitor):
    visitor.open(server.url, LEVEL)
    visitor.submit(body("Female", 40, "1,75", "92.08"))
    visitor.reads("175 cm and 92.08 kg", "BMI is 30.1")
    visitor.units("ft, st")
    assert (visitor.boxes(HEIGHT), visitor.boxes(WEIGHT)) == (["5", "8.9"], ["14", "7"])
    visitor.reads("5 ft 8.9 in and 14 st 7 lb", "BMI is 30.1")
    visitor.units("cm, kg")
    assert (visitor.boxes(HEIGHT), visitor.boxes(WEIGHT)) == (["175"], ["92.08"])


@pytest.mark.parametrize("task", [LEVEL, DIET])
def test_pounds_are_never_taken_for_kilograms(server, visitor, task):
    def sent(answers):
        response = visitor.sends(answers)
        assert response.ok
        return list(response.request.post_data_json.values())[2:4]

    visitor.open(server.url, task)
    visitor.submit(body("Male", 40, 69, 150) | ({"diet for": "Weight loss"} if task == DIET else {}))
    expect(visitor.error(HEIGHT)).to_contain_text("Put each in the other's box, or if they are inches and pounds")
    assert sent({HEIGHT: "5'9", WEIGHT: "80 kg"}) == ["5'9", "80 kg"]
    visitor.submit({WEIGHT: 203})
    expect(visitor.error(WEIGHT)).to_contain_text("Pounds or kilograms?")
    expect(visitor.headline).to_be_hidden()

    visitor.units("ft, lb")
    expect(visitor.error(WEIGHT)).to_be_hidden()
    assert visitor.boxes(WEIGHT) == ["203"]
    assert sent({HEIGHT: (5, 9)}) == ["5 ft 9 in", "203 lb"]
    visitor.units("cm, kg")  # the height now shows as centimetres
    assert sent({WEIGHT: 80}) == ["5 ft 9 in", "80 kg"]


@pytest.mark.parametrize(("feet", "shown"), [(("5.9", ""), "5.9 ft"), (("5", "14"), "5 ft 14 in")])
def test_a_refused_height_is_not_shown_as_a_sound_one_in_other_units(server, visitor, feet, shown):
    visitor.open(server.url, LEVEL)
    visitor.units("ft, lb")
    assert not visitor.sends(body("Male", 40, feet, 170)).ok
    visitor.units("cm, kg")
    assert visitor.boxes(HEIGHT) == [shown]
    assert visitor.sends({HEIGHT: 175}).ok


def test_an_example_stays_on_its_tab_and_apart_from_the_persons_own_answers(server, visitor):
    visitor.open(server.url, DIET)
    visitor.answer(body("Male", 50, 178, 100) | {"diet for": "Fitness"})
    visitor.press("Woman, 34")
    visitor.reads("Example: Woman, 34")
    expect(visitor.page.locator("summary", has_text="optional questions")).to_contain_text("18 answered")

    visitor.go_to(TASKS[LEVEL].title)
    assert (visitor.boxes(AGE), visitor.boxes(WEIGHT)) == (["50"], ["100"])
    visitor.press("Girl, 10")
    visitor.go_to(TASKS[DIET].title)
    assert (visitor.boxes(AGE), visitor.boxes(WEIGHT)) == (["34"], ["88"])
    visitor.submit({AGE: 50})
    visitor.reads("Whatever you have not changed is still the example's.")
    visitor.press("Back to my own answers")
    own = {"sex": "male", "age": 50, "height_cm": 178, "weight_kg": 100, "referral_reason": "fitness"}
    assert visitor.sends().request.post_data_json == own
    visitor.reads("chance of sticking")
    visitor.does_not_read("Example")


def test_errors_are_in_the_persons_words_and_clear_when_mended(server, visitor):
    visitor.open(server.url, DIET)
    visitor.units("ft, lb")
    visitor.submit(body("Male", "<b>old</b>", (5, 9), 5) | {"diet for": "Fitness"})
    expect(visitor.error(AGE)).to_have_text("Enter a number from 5 to 120 years.")
    expect(visitor.field(AGE).locator("input")).to_be_focused()
    expect(visitor.error(WEIGHT)).to_have_text("Enter a number from 18 to 1377 lb.")
    visitor.answer({AGE: 40})
    expect(visitor.error(AGE)).to_be_hidden()
    expect(visitor.error(WEIGHT)).to_be_visible()


def test_mending_one_contradiction_leaves_the_other(server, visitor):
    visitor.open(server.url, DIET)
    visitor.unfold()
    visitor.answer(body("Male", 40, 175, 92) | {"diet for": "Fitness", "marital status": "Single", "been married": 5})
    visitor.answer({"meal is your largest": "Lunch", "eat lunch": "I skip it"})
    visitor.unfold(False)
    visitor.submit()
    expect(visitor.error("been married")).to_be_in_viewport()
    expect(visitor.error("been married")).to_contain_text("This must be 0 for someone who is single")
    visitor.answer({"marital status": "Married"})
    expect(visitor.error("been married")).to_be_hidden()
    expect(visitor.error("eat lunch")).to_contain_text("This cannot be skipped")
    visitor.answer({"meal is your largest": "Dinner"})
    expect(visitor.error("eat lunch")).to_be_hidden()


def test_sex_is_asked_only_where_it_matters_and_the_page_says_why(server, visitor):
    visitor.open(server.url, LEVEL)
    expect(visitor.field(SEX)).to_contain_text("Optional")
    visitor.submit({AGE: 30, HEIGHT: 150, WEIGHT: 50})
    visitor.reads("Normal weight", "BMI is 22.2")
    visitor.submit({AGE: 12})
    expect(visitor.error(SEX)).to_contain_text("because girls and boys have different growth charts")
    visitor.go_to(TASKS[DIET].title)
    visitor.submit()
    expect(visitor.error(SEX)).to_have_text(re.compile(r"^Please answer this\. It is asked because .* at birth\.$"))


def test_how_often_is_asked_in_plain_words_and_old_spellings_are_read(server, visitor):
    visitor.open(server.url, DIET)
    options = visitor.field("restaurants").locator("option").all_text_contents()
    assert options == ["", "Never", "Rarely", "Sometimes", "Often", "Very often"]
    question = TASKS[DIET].form.questions["eating_out"]
    assert {question.read(each) for each in ("Very much", "very_much", "Very often")} == {"very_much"}


def test_answers_last_while_the_page_is_open_and_are_never_stored(server, visitor):
    page = visitor.page
    visitor.open(server.url, LEVEL)
    visitor.units("ft, lb")
    visitor.model("knn")
    visitor.submit(body("Male", 52, (5, 9), 203))
    visitor.reads("BMI is 30.0")

    visitor.go_to(TASKS[RISK].title)
    assert visitor.boxes(AGE) == ["52"]
    visitor.go_to(TASKS[DIET].title)
    assert (visitor.boxes(HEIGHT), visitor.boxes(WEIGHT)) == (["5", "9"], ["203"])
    expect(visitor.field(SEX).get_by_role("button", pressed=True)).to_have_text("Male")
    for _ in range(2):
        visitor.go_to(TASKS[LEVEL].title)
        visitor.reads("BMI is 30.0")
    expect(page.get_by_text("the model is knn")).to_be_visible()
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}
    assert page.evaluate("[sessionStorage.length, history.state]") == [0, None]

    visitor.go_to(TASKS[DIET].title)
    visitor.press("Clear all tabs")
    visitor.go_to(TASKS[LEVEL].title)
    assert visitor.boxes(WEIGHT) == [""]
    expect(page.get_by_text(f"the model is {TASKS[LEVEL].default_model}")).to_be_visible()
    expect(visitor.headline).to_be_hidden()
