"""A record's weights, taken together."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fhir.support import (
    HEIGHT,
    PATIENT,
    assess,
    authored,
    basis,
    bundle,
    chances,
    codes,
    fields,
    form_of,
    item,
    notes,
    observation,
    post,
    refusal,
    with_items,
)
from tests.support import ANYTHING, DIET, PEOPLE, as_fhir
from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.dates import today
from weighpoint.tasks import growth

PROGRESS = "diet-progress"
LAST = date(2026, 3, 2)
DIETING = [96.2, 95.1, 94.8, 94.1, 93.9, 93.0, 92.6, 92.4]


def weights(kilograms, every=7, last=LAST):
    days = (last - timedelta(every * back) for back in reversed(range(len(kilograms))))
    return [observation("29463-7", kg, "kg", str(day)) for day, kg in zip(days, kilograms, strict=True)]


def as_weigh_ins(observations):
    return [{"date": each["effectiveDateTime"], "weight_kg": each["valueQuantity"]["value"]} for each in observations]


def left_out(assessment):
    return [note for note in notes(assessment) if note.startswith("Left out")]


@pytest.mark.parametrize("every", [1, 7, 90, 365])
@pytest.mark.parametrize("stray", [31, 207.2, 0, 940])
def test_a_weight_that_cannot_be_the_patients_is_left_out_and_noted(server, every, stray):
    *own, wrong = weights([94.3, 93.8] * 10 + [stray], every)
    assessment = assess(server, bundle(PATIENT, HEIGHT, *own, wrong))
    assert (fields(assessment)["prediction"], basis(assessment)[-1]) == (
        ["Obesity_Type_I"],
        f"Observation/{own[-1]['id']}",
    )
    assert [note.partition(": ")[2] for note in left_out(assessment)] == [f"Observation/{wrong['id']}."]


def test_later_weights_show_that_a_starting_weight_is_wrong():
    response = authored(str(LAST - timedelta(21)), referral_reason="weight_loss")
    assert form_of(PATIENT, HEIGHT, *weights([31, 94, 93.5, 93]), response, task=DIET).weight_kg == 94


def test_a_lasting_change_is_believed():
    assert form_of(PATIENT, HEIGHT, *weights([94] * 20 + [82] * 5)).weight == 82


def test_two_weights_that_cannot_both_be_right_are_refused(server):
    assert "nothing shows which are right" in refusal(server, bundle(PATIENT, HEIGHT, *weights([94, 31])))


@pytest.mark.parametrize("every", [30, 182, 365, 730])
def test_a_childs_growth_is_never_left_out(server, every):
    rng = random.Random(every)
    for years in (6, 9, 13, 17):
        sex, z = rng.choice(["female", "male"]), rng.uniform(-1, 3)
        ages = [years - back * every / 365.25 for back in reversed(range(int(years * 365 / every) + 1))]
        at_five = growth.typical_body(sex, 5.1, z)[1]
        grown = [
            growth.typical_body(sex, age, z)[1] if age > 5.1 else 3.5 + (at_five - 3.5) * (age / 5.1) ** 0.6
            for age in ages
        ]
        child = PATIENT | {"gender": sex, "birthDate": str(LAST - timedelta(years * 365.25 + 9))}
        height = observation("8302-2", growth.typical_body(sex, years, z)[0], "m")
        assessment = assess(server, bundle(child, height, *weights([kg * rng.gauss(1, 0.01) for kg in grown], every)))
        assert (assessment["occurrenceDateTime"], left_out(assessment)) == (str(LAST), [])


def test_progress_takes_a_records_weights_and_gives_its_projection(server):
    record = weights([*DIETING[:3], 31.2, *DIETING[3:]])
    assessment = assess(server, bundle(PATIENT, HEIGHT, *record[::-1], as_fhir({"goal_weight_kg": 88})), PROGRESS)
    reply = server.predict(PROGRESS, {"weigh_ins": as_weigh_ins(record), "goal_weight_kg": 88}).json()
    projected = reply["projected_kg"]
    assert chances(assessment) == reply["probabilities"]
    assert fields(assessment)["projected_kg"] == [{name: [kg] for name, kg in projected.items()}]
    assert {each["whenPeriod"]["end"] for each in assessment["prediction"]} == {reply["by"]}
    assert notes(assessment)[0].startswith(f"Projected weight on {reply['by']}: {projected['middle']} kg.")
    assert [record[3]["id"] in note for note in left_out(assessment)] == [True]
    assert basis(assessment) == [f"Observation/{each['id']}" for each in (HEIGHT, *record[:3], *record[4:])]


def test_progress_needs_nothing_but_weights_and_a_bad_one_costs_only_itself(server):
    record = weights(DIETING)
    bad = [
        observation("29463-7", 93, "mg", "2026-02-03"),
        observation("29463-7", 93_000, "kg", "2026-02-04"),
        observation("29463-7", 93, "kg", "2026-02"),
        observation("29463-7", 93, "kg", "2026-02-05", modifierExtension=[{"url": "urn:x"}]),
    ]
    assessment = assess(server, bundle(*record, *bad), PROGRESS)
    assert chances(assessment) == chances(assess(server, as_fhir({"weigh_ins": as_weigh_ins(record)}), PROGRESS))
    assert all(each["id"] in left_out(assessment)[0] for each in bad)
    for unusable in ([], bad):
        assert "A record gives it as" in refusal(server, bundle(PATIENT, *unusable), PROGRESS)


def test_in_a_record_of_many_years_a_diet_starts_after_the_last_break(server):
    yearly, diet = weights([3.5, 10, 12, 14, *range(16, 98, 2)], 365, date(2025, 5, 1)), weights(DIETING)
    assessment = assess(server, bundle(PATIENT, HEIGHT, *yearly, *diet), PROGRESS)
    assert fields(assessment) == fields(assess(server, bundle(PATIENT, HEIGHT, *diet), PROGRESS))
    assert any(f"counted from the weighing of {diet[0]['effectiveDateTime']}" in note for note in notes(assessment))


def test_yearly_check_ups_are_not_taken_for_a_diet(server):
    for yearly in (weights([94]), weights([92, 93, 94], every=365)):
        assert refusal(server, bundle(PATIENT, *yearly), PROGRESS).startswith("started: Is required.")
        assess(server, bundle(PATIENT, *yearly, as_fhir({"started": str(LAST)})), PROGRESS)


@pytest.mark.parametrize(("days", "is_old"), [(300, False), (400, True)])
def test_an_assessment_from_an_old_weighing_says_so_first(server, days, is_old):
    day = today() - timedelta(days)
    first = notes(assess(server, bundle(PATIENT, HEIGHT, *weights([80], last=day))))[0]
    assert first.startswith(f"This describes the patient on {day}, over a year ago") == is_old


def test_an_old_response_does_not_hide_later_weights_without_a_word(server):
    then, now = weights([80, 94], every=200)
    for answers in ({}, {"Weight": 80}):
        stored = authored(then["effectiveDateTime"], **answers)
        assessment = assess(server, bundle(PATIENT, HEIGHT, then, now, stored))
        assert [note.partition(": ")[2] for note in left_out(assessment)] == [f"Observation/{now['id']}."]
    assert not left_out(assess(server, bundle(PATIENT, HEIGHT, now, authored(then["effectiveDateTime"]))))


def test_years_of_weights_with_no_break_need_the_start_to_be_stated(server):
    daily = weights([94 - 0.001 * day for day in range(3000)], every=1)
    refused = post(server, bundle(PATIENT, *daily), PROGRESS)
    assert (codes(refused), "answer that in a response" in refused.text) == (["not_covered"], True)
    for stated in ({"started": "2026-01-05"}, {"started": "2019-01-05", "as_of": "2019-03-01"}):
        then = [each for each in daily if stated["started"] <= each["effectiveDateTime"] <= stated.get("as_of", "3")]
        reply = server.predict(PROGRESS, {"weigh_ins": as_weigh_ins(then)}).json()
        assessment = assess(server, bundle(PATIENT, *daily, as_fhir(stated)), PROGRESS)
        assert chances(assessment) == reply["probabilities"]


def test_a_childs_record_gets_no_projection_but_a_caution(server):
    child = PATIENT | {"birthDate": "2012-01-01"}
    error, *cautions = post(server, bundle(child, *weights(DIETING)), PROGRESS).json()["issue"]
    assert (error["diagnostics"][:4], error["details"]["coding"][0]["code"]) == ("age:", "not_covered")
    assert [each["details"]["coding"][0]["code"] for each in cautions] == ["child_dieting"]


def weigh_in(**answers):
    return {
        "linkId": "weigh_ins",
        "item": [{"linkId": f"weigh_ins.{name}", "answer": [each]} for name, each in answers.items()],
    }


def test_a_response_repeats_a_group_for_each_weigh_in(server):
    [group, *_] = server.http.get(f"/fhir/Questionnaire/{PROGRESS}").json()["item"]
    assert [(each["linkId"], each["type"]) for each in (group, *group["item"])] == [
        ("weigh_ins", "group"),
        ("weigh_ins.date", "date"),
        ("weigh_ins.weight_kg", "quantity"),
    ]
    items = [
        weigh_in(date={"valueDate": "2026-01-05"}, weight_kg={"valueDecimal": 88.4}),
        weigh_in(),
        weigh_in(
            date={"valueDateTime": "2026-01-19T23:00:00-05:00"},
            weight_kg={"valueQuantity": {"value": 191, "unit": "lb"}},
        ),
    ]
    typed = [{"date": "2026-01-05", "weight_kg": 88.4}, {"date": "2026-01-19", "weight_kg": "191 lb"}]
    assessment = assess(server, with_items(as_fhir({}), *items), PROGRESS)
    assert chances(assessment) == server.predict(PROGRESS, {"weigh_ins": typed}).json()["probabilities"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (weigh_in(date={"valueDate": "2026-04"}, weight_kg={"valueDecimal": 84}), "weigh_ins/10/date: Must be a date"),
        (weigh_in(date={"valueDate": "2026-04-01"}), "weigh_ins/10/weight_kg: Is required"),
        (
            weigh_in(date={"valueDate": "2026-04-01"}, weight_kg={"valueQuantity": {"value": 84}}),
            "weigh_ins/10/weight_kg: Must have one of the unit codes",
        ),
        (item("weigh_ins", valueDecimal=84), "weigh_ins: Must be a group"),
    ],
)
def test_a_bad_weigh_in_is_named_by_its_place(server, bad, cause):
    assert cause in refusal(server, with_items(as_fhir(PEOPLE[PROGRESS]), bad), PROGRESS)


@given(st.integers(0, 4), st.data(), ANYTHING)
def test_any_damage_to_a_dieters_record_is_read_or_refused(place, data, value):
    entries = [{"resource": each} for each in (PATIENT, *weights(DIETING[:3]), as_fhir({"started": "2026-02-16"}))]
    entry = entries[place]
    name = data.draw(st.sampled_from([*entry["resource"], "meta", "request", "response", "fullUrl"]))
    entries[place] = entry | {name: value, "resource": entry["resource"] | {name: value}}
    with suppress(InvalidAnswers):
        assert 94.8 <= form_of(*entries, task=PROGRESS).course.starting_kg <= 96.2
