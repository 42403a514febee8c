"""It must behave as a person expects. Every log here is made up."""

from datetime import date, timedelta
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from weighpoint import InvalidAnswers

START = date(2026, 1, 5)


def on(day):
    return START + timedelta(int(day))


def weigh_ins(log):
    return [{"date": on(day), "weight_kg": float(kg)} for day, kg in log]


def steady(weeks, every=7, pace=0.5, start=90):
    return [(day, start - pace * day / 7) for day in range(0, 7 * weeks + 1, every)]


def weekly(*kilograms):
    return [(7 * week, kg) for week, kg in enumerate(kilograms)]


@st.composite
def logs(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    exact = steady(draw(st.integers(4, 24)), draw(st.sampled_from([1, 2, 7, 14])), draw(st.floats(-0.3, 0.9)))
    return [(day, kg + random.normal(0, 0.4)) for day, kg in exact]


@pytest.fixture(scope="module")
def ask(predictor):
    return lambda log, **answers: predictor.predict("diet-progress", {"weigh_ins": weigh_ins(log), **answers})


def chance(reply):
    return reply.probabilities["adherent"]


def width(reply):
    return reply.projected_kg.high - reply.projected_kg.low


def test_a_steady_loser(ask):
    reply = ask(steady(12), goal_weight_kg=82)
    assert (
        reply.by,
        reply.trend_kg,
        reply.lost_percent,
    ) == (on(182), 84, 6.7)
    assert reply.kg_per_week == pytest.approx(-0.5, abs=0.015)
    assert (reply.prediction, reply.days_since_weigh_in, reply.left_out, reply.cautions) == ("adherent", 0, [], [])
    assert 84 - 14 * 0.5 < reply.projected_kg.middle < 82  # people slow down, and do not stop at once
    assert on(84 + 28) < reply.goal.date < reply.by
    assert ask(steady(12), by=reply.goal.date).projected_kg.middle == pytest.approx(82, abs=0.11)
    assert ask(steady(12), goal_weight_kg=60).goal.date is None
    assert ask(steady(12), goal_weight_kg=85).goal.date == on(84)


def test_one_weigh_in_is_enough_but_has_no_pace(ask):
    reply = ask([(0, 90)])
    assert (reply.trend_kg, reply.lost_percent, reply.kg_per_week, reply.goal) == (90, 0, None, None)
    assert 0.1 < chance(reply) < 0.3


def test_someone_who_weighs_in_monthly_has_a_pace(ask):
    assert ask(steady(13, every=30)).kg_per_week == pytest.approx(-0.5, abs=0.03)


@pytest.mark.parametrize(
    ("log", "trend_kg", "kg_per_week"),
    [
        (weekly(*[90] * 10, 88, 86, 84), 84, -2),
        ([(day, 90 - max(day - 70, 0) * 2 / 7) for day in range(98)], 82.3, -2),
        ([*steady(11), (84, 85.5), (91, 86.5), (98, 87.5)], 87.5, 1),
        (weekly(100, 96, 95, 95, 95, 95), 95, 0),
        ([(day, 90 - min(day, 84) / 10) for day in range(127)], 81.6, 0),
    ],
    ids=["a crash", "a crash, weighed daily", "regain", "water and then nothing", "a plateau"],
)
def test_the_trend_follows_a_turn(ask, log, trend_kg, kg_per_week):
    reply = ask(log)
    assert (reply.trend_kg, reply.kg_per_week) == (
        pytest.approx(trend_kg, abs=0.6),
        pytest.approx(kg_per_week, abs=0.45),
    )


def test_a_much_heavier_weigh_in_lowers_the_chance(ask):
    assert chance(ask([*steady(9), (70, 88.5)])) < chance(ask(steady(9))) - 0.1


def test_a_goals_date_does_not_pass_in_silence(ask):
    assert ask(steady(4, pace=1), goal_weight_kg=83, as_of=on(300)).goal.date == on(300)


def test_the_height_shows_which_weights_are_the_persons(ask):
    assert ask([(0, 80), (1, 25), (2, 25), (3, 25), (7, 79.5)], height_cm=170).left_out == [1, 2, 3]


def test_a_bare_weight_beside_feet_needs_its_unit(predictor):
    weights = [{"weight": 160}, {"weight": "160 lb"}, {"weight_kg": 72}]
    forms = [{"height": "5 ft 5 in", "weigh_ins": [{"date": START, **each}]} for each in weights]
    bare, pounds, kilograms = predictor.predict_many("diet-progress", forms)
    assert (bare.errors[0]["code"], pounds.trend_kg, kilograms.trend_kg) == ("ambiguous_unit", 72.6, 72)


def test_a_weigh_in_after_months_away_is_believed(ask):
    assert ask([*steady(8), (170, 93)]).trend_kg == pytest.approx(93, abs=0.8)


@given(logs(), st.randoms())
def test_order_does_not_matter_and_ten_weigh_ins_on_a_day_count_as_one(ask, log, random):
    day, kg = random.choice(log)
    repeated = log + [(day, kg + sign * step / 10) for step in range(1, 6) for sign in (1, -1)]
    assert ask(random.sample(repeated, len(repeated))) == ask(log)


@pytest.mark.parametrize(("every", "usually", "at_most"), [(1, 3, 7), (7, 7, 28)])
def test_one_heavy_morning_hardly_moves_the_goal_date(ask, every, usually, at_most):
    random, delays = np.random.default_rng(0), []
    for weeks in random.integers(8, 21, 100):
        *before, (day, usual) = steady(weeks, every, pace=0.6)
        before = [(each, kg + random.normal(0, 0.4)) for each, kg in before]
        ordinary, heavy = (ask([*before, (day, kg)], goal_weight_kg=usual - 2).goal for kg in (usual, usual + 1.2))
        delays.append((heavy.date - ordinary.date).days)
    assert 0 <= min(delays) <= np.median(delays) <= usually
    assert max(delays) <= at_most


@given(logs(), st.integers(7, 100))
def test_silence_widens_the_interval_and_never_raises_the_chance(ask, log, days):
    at_once, later = (ask(log, as_of=on(log[-1][0] + each), by=on(300)) for each in (0, days))
    assert later.days_since_weigh_in == days
    assert later.projected_kg.high >= at_once.projected_kg.high
    assert width(later) > width(at_once) or days < 14  # which rounding may hide
    assert chance(later) <= chance(at_once)
    assert width(ask(log[:-2], as_of=on(log[-1][0]), by=on(300))) >= width(at_once) - 0.1


@given(st.floats(0.4, 0.9), st.sampled_from([1, 7]))
def test_a_steady_strong_loser_is_believed_more_each_week(ask, pace, every):
    replies = [ask(steady(weeks, every, pace), by=on(182)) for weeks in range(1, 26)]
    assert (np.diff([chance(each) for each in replies]) >= 0).all()
    assert (np.diff([each.projected_kg.middle for each in replies]) <= 0).all()
    assert chance(replies[0]) < 0.5 < 0.99 < chance(replies[-1])


@given(logs(), st.floats(0.05, 1.5), st.sampled_from(["at the last", "at once", "gradually"]))
def test_more_lost_never_lowers_the_chance(ask, log, more, when):
    last = log[-1][0]
    share = {
        "at the last": lambda day: day == last,
        "at once": lambda day: day > 0,
        "gradually": lambda day: day / last,
    }
    asked = partial(ask, goal_weight_kg=80)
    before, after = asked(log), asked([(day, kg - more * share[when](day)) for day, kg in log])
    assert chance(after) >= chance(before)
    assert after.goal.chance >= before.goal.chance


@given(logs(), st.integers(0, 200), st.sampled_from([0, 31.2, 198, 884]))
def test_what_is_left_out_changes_nothing_else(ask, log, place, wrong):
    place %= len(log) + 1
    day = log[place][0] - 1 if place < len(log) else log[-1][0] + 1
    assert ask([*log[:place], (day, wrong), *log[place:]]) == ask(log).model_copy(update={"left_out": [place]})


@given(logs())
def test_later_weigh_ins_are_never_used(ask, log):
    as_of = on(log[-1][0] + 3)
    assert ask([*log, *((200 + day, 60) for day in range(200))], as_of=as_of) == ask(log, as_of=as_of)


@given(logs())
def test_a_goal_of_five_percent_has_the_chance_of_adhering(ask, log):
    reply = ask(log, goal_weight_kg=0.95 * log[0][1])
    assert reply.goal.chance == pytest.approx(chance(reply), abs=0.003)
    assert reply.projected_kg.low < reply.projected_kg.middle < reply.projected_kg.high


def test_the_start_and_the_day_asked_about(ask):
    assert [ask(steady(weeks)).by for weeks in (25, 26, 52)] == [on(182), on(364), on(364)]
    earlier_years = [(day, 195) for day in range(-700, -20, 30)]
    assert ask([*earlier_years, *steady(8)], started=START) == ask(steady(8))
    assert ask([(-3, 90)], started=START, as_of=START).days_since_weigh_in == 3
    assert ask([(-3, 90), *steady(8)[1:]], started=START) == ask(steady(8))


@pytest.mark.parametrize(
    ("log", "answers", "at", "code"),
    [
        (steady(53, pace=0.1), {}, "started", "not_covered"),
        (steady(8), {"by": on(365)}, "by", "not_covered"),
        (steady(8), {"by": on(50)}, "by", "contradiction"),
        (steady(8), {"as_of": on(-1)}, "as_of", "contradiction"),
        (steady(8), {"started": on(-30)}, "started", "contradiction"),
        (steady(8), {"started": on(60)}, "started", "contradiction"),
        (steady(8), {"age": 17}, "age", "not_covered"),
        (steady(8), {"goal_weight_kg": 59, "height_cm": 180}, "goal_weight_kg", "unsafe_aim"),
        (steady(8), {"goal_weight_kg": 172}, "goal_weight_kg", "not_covered"),
        (steady(3, start=50), {"height_cm": 170}, "weigh_ins", "unsafe_aim"),
        (weekly(42, 41, 40), {}, "height_cm", "required"),
        (weekly(52, 51, 50), {"goal_weight_kg": 40}, "height_cm", "required"),
        ([(0, 88), (7, 194)], {}, "weigh_ins", "contradiction"),
        ([(0, 88)] * 2001, {}, "weigh_ins", "invalid"),
        ([(0, 88), (7, -1)], {}, "weigh_ins/1/weight_kg", "invalid"),
    ],
)
def test_refusals(ask, log, answers, at, code):
    with pytest.raises(InvalidAnswers) as raised:
        ask(log, **answers)
    assert [(each["pointer"], each["code"]) for each in raised.value.errors] == [(f"#/{at}", code)]


@pytest.mark.parametrize(
    ("log", "body", "codes"),
    [
        (steady(4, pace=1), {}, []),
        (steady(3, pace=1.7), {}, ["losing_too_fast"]),
        (steady(4, pace=1.1, start=60), {}, ["losing_too_fast"]),
        (steady(1, pace=2.5), {}, []),
        (steady(2, pace=0, start=51.5), {"height_cm": 163}, ["loss_to_underweight"]),
        (steady(8, pace=0.6, start=58), {"height_cm": 168}, ["heading_for_underweight"]),
        ([(day, 70 - 0.6 * day) for day in range(14)], {}, ["losing_too_fast"]),
        (weekly(*[90] * 10, 88, 86, 84), {}, ["losing_too_fast"]),
        (weekly(90, 88, 86, 84), {"as_of": on(300)}, []),
        (weekly(*[53] * 8, 51, 49, 47, 45), {"height_cm": 168}, ["severe_thinness", "underweight", "losing_too_fast"]),
        ([(0, 45), (7, -1), (14, 44)], {"height_cm": 170}, ["severe_thinness", "underweight"]),
        (steady(8, start=45), {"height_cm": 163}, ["severe_thinness", "underweight"]),
        (steady(8, start=40), {"height_cm": 165, "age": 16}, ["severe_thinness", "child_dieting", "underweight"]),
        (steady(8, start=45), {"height_cm": 163, "goal_weight_kg": 40}, ["severe_thinness", "underweight"]),
    ],
)
def test_cautions_come_with_a_reply_and_with_a_refusal(predictor, log, body, codes):
    [result] = predictor.predict_many("diet-progress", [{"weigh_ins": weigh_ins(log), **body}])
    assert [caution.code for caution in result.cautions] == codes


def test_an_explanation_has_the_chart(predictor):
    reply = predictor.predict("diet-progress", {"weigh_ins": weigh_ins(steady(8)), "by": on(100)}, explain=True)
    trend, ahead = reply.explanation.trend, {each.date: each for each in reply.explanation.ahead}
    assert [each.date for each in trend] == [on(day) for day, _ in steady(8)]
    assert (min(ahead), max(ahead), ahead[on(56)].middle) == (on(56), on(364), reply.trend_kg)
    assert ahead[reply.by].model_dump(exclude={"date"}) == reply.projected_kg.model_dump()
