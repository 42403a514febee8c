from datetime import date, timedelta

from playwright.sync_api import expect

from tests.page.support import AGE, HEIGHT
from weighpoint.tasks import TASKS, cautions

PROGRESS = "diet-progress"
LOG, GOAL = "What have you weighed?", "aim for"
STEADY, PLATEAU, _ = TASKS[PROGRESS].examples
HEIGHTS = """(marks) => marks.map((mark) => { const { y, height } = mark.getBBox(); return y + height / 2; })"""


def weekly(*weights):
    return "\n".join(f"{date(2026, 1, 5) + timedelta(weeks=week)} {weight}" for week, weight in enumerate(weights))


def in_words(day):
    return f"{date.fromisoformat(day):%-d %B %Y}"


def test_one_sentence_says_whether_they_are_on_track(server, visitor):
    visitor.page.clock.set_system_time("2026-03-10")
    visitor.open(server.url, PROGRESS)
    for example, words in [
        (STEADY, "You are just on track to reach 80 kg"),
        (PLATEAU, "You are not yet on track to reach 92 kg"),
    ]:
        reply = server.predict(PROGRESS, TASKS[PROGRESS].examples[example]).json()
        visitor.press(example)
        expect(visitor.headline).to_have_text(f"{words} by {in_words(reply['by'])}")
        visitor.reads(
            f"{reply['goal']['chance']:.0%}", f"{reply['trend_kg']:g} kg", f"{reply['projected_kg']['low']:g}"
        )

    visitor.press("Back to my own answers")
    visitor.submit({LOG: weekly("90 kg")})
    expect(visitor.headline).to_have_text("It is too early to tell")
    visitor.submit({LOG: weekly(*(f"{90 - 0.7 * week:.1f} kg" for week in range(7)))})
    expect(visitor.headline).to_have_text("You are on track to lose 5% by 6 July 2026")
    visitor.reads("Give your height too")
    visitor.submit({LOG: weekly(*(f"{90 - 0.7 * week:.1f} kg" for week in range(9))), HEIGHT: 150})
    visitor.reads(cautions.SEVERE_OBESITY.detail)
    expect(visitor.headline).to_have_text("You have lost at least 5% of your weight")
    visitor.does_not_read("your height")
    visitor.submit({GOAL: 86})
    expect(visitor.headline).to_have_text("You have reached your goal of 86 kg")

    visitor.page.clock.set_system_time("2026-09-01")
    visitor.submit({GOAL: 60})
    expect(visitor.headline).to_contain_text("On 2 March 2026 you were not yet on track")
    visitor.reads("add a new weigh-in")
    visitor.submit({LOG: "2026-08-25 90 kg\n2027-09-01 89 kg"})
    expect(visitor.error(LOG)).to_have_text("Line 2 is for 1 September 2027, which is yet to come.")


def test_the_chart_draws_each_part_where_it_belongs(server, visitor):
    def heights(kind):
        return visitor.result.locator(f".plot .{kind}").evaluate_all(HEIGHTS)

    visitor.open(server.url, PROGRESS)
    visitor.submit({LOG: weekly("90 kg", "196.2 lb", "31 kg", "13 st 12 lb", "87 kg"), GOAL: "185.2 lb"})
    visitor.reads("Left out, as too far from the rest: line 3 (31 kg).", "Goal, 185.2 lb")
    first, *_, last = dots = heights("weigh-in")
    kilograms = [round(90 - 3 * (each - first) / (last - first), 1) for each in (*dots, *heights("goal"))]
    assert kilograms == [90, 89, 88, 87, 84]
    assert len(heights("left-out")) == len(heights("trend")) == len(heights("range")) == 1
    visitor.is_accessible()


def test_it_asks_for_the_unit_and_the_order_that_the_text_does_not_show(server, visitor):
    visitor.open(server.url, PROGRESS)
    visitor.submit({LOG: "01/02/2026 190\n01/03/2026 186"})
    expect(visitor.error(LOG)).to_contain_text("Which day is 01/02/2026?")
    visitor.is_accessible()
    visitor.page.get_by_role("radio", name="1 February 2026").check()
    visitor.submit()
    expect(visitor.error(LOG)).to_contain_text("Which unit are these weights in?")
    visitor.page.get_by_role("radio", name="Pounds").check()
    expect(visitor.field(LOG)).to_contain_text("Read 2 lines, from 1 February 2026 to 1 March 2026.")
    assert visitor.sends({GOAL: 175}).request.post_data_json == {
        "weigh_ins": [{"date": "2026-02-01", "weight_kg": "190 lb"}, {"date": "2026-03-01", "weight_kg": "186 lb"}],
        "goal_weight_kg": "175 lb",
    }
    visitor.reads("reach 175 lb")
    visitor.does_not_read("kg")


def test_typing_goes_on_while_the_form_takes_the_logs_unit(server, visitor):
    visitor.open(server.url, PROGRESS)
    box = visitor.field(LOG).locator("textarea")
    box.click()
    visitor.page.keyboard.type(text := weekly("13 st 9 lb", "13 st 8 lb"))
    expect(box).to_have_value(text)
    expect(visitor.page.get_by_role("radio", name="ft, st")).to_be_checked()


def test_cautions_and_limits_come_before_any_progress(server, visitor):
    visitor.open(server.url, PROGRESS)
    visitor.submit({LOG: weekly("100 kg", "97 kg", "94 kg", "91 kg", "88 kg")})
    expect(visitor.result.locator("> :first-child")).to_contain_text(cautions.LOSING_TOO_FAST.detail)
    expect(visitor.headline).to_have_text("Your health comes before your goal")
    visitor.does_not_read("chance")
    visitor.submit({HEIGHT: 180, GOAL: 55})
    expect(visitor.headline).to_have_text("This aim is not safe for you")
    visitor.submit({LOG: weekly("50 kg", "49.5 kg", "49 kg"), GOAL: ""})
    expect(visitor.headline).to_have_text(cautions.SEVERE_THINNESS.detail)
    expect(visitor.result.get_by_role("figure")).to_be_hidden()
    visitor.submit({HEIGHT: 164})
    visitor.reads(cautions.UNDERWEIGHT.detail, "Your health comes before your goal")
    visitor.submit({HEIGHT: 155, AGE: 15})
    expect(visitor.headline).to_have_text("This tab does not cover you")
    expect(visitor.result.locator("> :first-child")).to_contain_text(cautions.CHILD_DIETING.detail)

    visitor.submit({AGE: 40, LOG: "2024-03-01 95 kg\n2026-01-05 90 kg\n2026-02-02 88 kg"})
    expect(visitor.error("diet start")).to_contain_text("Give a later day")
    expect(visitor.error("diet start")).to_be_in_viewport()
    visitor.submit({"diet start": "2026-01-05"})
    expect(visitor.result.locator(".plot .weigh-in")).to_have_count(2)


def test_a_log_that_is_too_long_or_two_peoples_is_refused_at_its_box(server, visitor):
    visitor.open(server.url, PROGRESS)
    often = [f"{date(2026, 1, 5) + timedelta(place // 10)} {90 - place / 400:.1f} kg" for place in range(2001)]
    visitor.submit({LOG: "\n".join(often)})
    expect(visitor.error(LOG)).to_have_text("Keep the latest 2,000 lines at most.")
    visitor.submit({LOG: "\n".join(often[1:])})
    expect(visitor.result.locator(".plot .weigh-in")).to_have_count(2000)
    [error] = visitor.sends({LOG: weekly("88 kg", "194 kg")}).json()["errors"]
    expect(visitor.error(LOG)).to_have_text(f"This h{error['detail'][1:]}")
