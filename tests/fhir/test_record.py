from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fhir.support import (
    HEIGHT,
    LOINC,
    PATIENT,
    SNOMED,
    WEIGHT,
    about,
    assess,
    authored,
    bundle,
    chances,
    codes,
    failing,
    fields,
    form_of,
    notes,
    observation,
    parameters,
    post,
    refusal,
)
from tests.support import ANYTHING, DIET, LEVEL, RISK, as_fhir
from weighpoint.errors import InvalidAnswers
from weighpoint.tasks import TASKS
from weighpoint.tasks.growth import age_on

MAN = {"Gender": "Male", "Age": 44, "Height": "69 in", "Weight": "203 lb"}
MORE_ELEMENTS = ["meta", "link", "extension", "active", "effectivePeriod", "questionnaire"]
CHILD = PATIENT | {"birthDate": "2016-03-02"}


def test_a_hospitals_bundle_is_assessed(server, public_data):
    assessment = assess(server, failing(public_data, "bundle"))
    assert (fields(assessment)["prediction"], fields(assessment)["bmi"]) == (["Obesity_Type_I"], [30.0])
    assert chances(assessment) == server.predict(LEVEL, MAN).json()["probabilities"]
    assert assessment["subject"] == {"reference": "Patient/7"}
    assert assessment["occurrenceDateTime"] == "2026-03-02"
    assert assessment["basis"] == [{"reference": "Observation/h1"}, {"reference": "Observation/w2"}]


@given(
    st.permutations(
        [
            PATIENT,
            HEIGHT,
            WEIGHT,
            WEIGHT,
            observation("29463-7", 78, "mg", "2021"),
            observation("29463-7", 91, "kg", "2026-03-01T23:00:00+01:00"),
            observation("29463-7", 60, "kg", "2026-04-01", status="entered-in-error"),
            observation("29463-7", 61, "kg", "2026-04-02", status="preliminary"),
            observation("29463-7", 62, "kg", "2026-04-03", focus=[{"reference": "RelatedPerson/1"}]),
            observation("29463-7", 63, "kg", "2026-04-04", dataAbsentReason={"text": "Declined"}),
            observation("29463-7", 64, "kg", "2026-04-05", code={"coding": [{"system": "urn:x", "code": "29463-7"}]}),
            observation("8867-4", 70, "/min", "2026-04-06"),
            {"resourceType": "Encounter", "id": "e"},
            observation("29463-7", 65, "kg", "2962-05-04"),
            observation("29463-7", 66, "kg", "2019-01-01T10:00:00", modifierExtension=[{"url": "urn:x"}]),
            observation("4548-4", 6.1, "%", "2026-04-07T10:00:00"),
            observation("4548-4", "high", "%", modifierExtension=[{"url": "urn:x"}]),
            observation("29463-7", 67, "kg", status="entered-in-error", **about("Patient/8")),
            as_fhir({"q1": 1}) | {"questionnaire": "http://loinc.org/q/44249-1"},
            as_fhir({"Weight": 68}) | {"status": "entered-in-error"},
            WEIGHT | {"valueQuantity": {"value": 203.0, "system": "http://unitsofmeasure.org", "code": "[lb_av]"}},
        ]
    )
)
def test_only_the_latest_final_measurements_count(resources):
    assert form_of(*resources) == TASKS[LEVEL].form.read(MAN)


def test_times_are_compared_across_zones():
    earlier = observation("29463-7", 80, "kg", "2026-03-02T11:00:00+05:00")
    later = observation("29463-7", 81, "kg", None, effectivePeriod={"start": "2026-03-02T07:00:00Z"})
    assert form_of(PATIENT, HEIGHT, later, earlier).weight == 81


def test_a_date_is_compared_with_the_day_on_the_writers_calendar():
    evening = observation("29463-7", 80, "kg", "2026-05-04T20:00:00-05:00")
    assert form_of(PATIENT, HEIGHT, evening, observation("29463-7", 81, "kg", "2026-05-05")).weight == 81
    with pytest.raises(InvalidAnswers, match="which is the latest"):
        form_of(PATIENT, HEIGHT, evening, observation("29463-7", 81, "kg", "2026-05-04"))


@pytest.mark.parametrize(
    ("born", "weighed", "response", "cause"),
    [
        ("1975-11-30", "1986-05-04", authored("2026-12-01"), "over a year"),
        ("1975-11-30", "1998-05-04", authored("2026-12-01", Age=51), "over a year"),
        ("1975-11-30", "2025-03-02", as_fhir({}), "over a year"),
        ("1975-11-30", "2026-03-02", authored("2020-01-01"), "over a year"),
        ("1975-11-30", "2026-03-02", authored("2026"), "authored date has none"),
        ("2012-01-01", "2026-03-02", authored("2026-06-01"), "within 90 days"),
        ("2012-01-01", "2026-06-01", authored("2026-03-02"), "within 90 days"),
    ],
)
def test_a_response_is_not_joined_to_the_body_of_another_time(server, born, weighed, response, cause):
    body = observation("8302-2", 160, "cm", weighed), observation("29463-7", 55, "kg", weighed)
    record = PATIENT | {"birthDate": born}, *body
    assert cause in refusal(server, bundle(*record, response))
    assert assess(server, bundle(*record))["occurrenceDateTime"] == weighed


def test_a_response_takes_the_weight_of_its_own_time(server):
    weights = [observation("29463-7", 80, "kg", "2020-01-03"), WEIGHT]
    assert form_of(PATIENT, HEIGHT, *weights, authored("2020-01-01")).weight == 80
    assessment = assess(server, bundle(PATIENT, HEIGHT, *weights, authored("2020-01-01")))
    assert assessment["occurrenceDateTime"] == "2020-01-03"


def test_a_later_response_does_not_take_the_weighings_encounter(server):
    weight = WEIGHT | {"encounter": {"reference": "Encounter/3"}}
    assessment = assess(server, bundle(PATIENT, HEIGHT, weight, authored("2026-12-01")))
    assert (assessment["occurrenceDateTime"], assessment.get("encounter")) == ("2026-12-01", None)


def test_what_the_record_lacks_is_required(server):
    assert codes(post(server, bundle(observation("29463-7", 65, "kg", "2962-05-04")))) == ["required"] * 3


def test_two_patients_are_refused_however_they_are_named(server):
    def contained(name):
        return about("#p", contained=[{"resourceType": "Patient", "id": "p", "name": [{"text": name}]}])

    first, second = (f"https://{host}.example/fhir/" for host in "ab")
    response = authored("2026-03-02", Gender="Male", Age=44)
    unnamed = [PATIENT | {"id": None, "name": [{"text": name}]} for name in "AB"]
    elsewhere = [
        {"fullUrl": f"{first}Patient/7", "resource": PATIENT},
        {"fullUrl": f"{second}Observation/1", "resource": WEIGHT},
    ]
    for record in (
        bundle(PATIENT, HEIGHT | about(f"{first}Patient/7"), WEIGHT | about(f"{second}Patient/7")),
        bundle(HEIGHT, bundle() | {"entry": elsewhere}),
        bundle(*unnamed, HEIGHT | {"subject": {}}, WEIGHT | {"subject": {}}),
        bundle(HEIGHT | contained("A"), WEIGHT | contained("B"), response),
        bundle(PATIENT, HEIGHT, WEIGHT, observation("29463-7", 61, "kg", "2020-01-01", **about("Patient/8"))),
    ):
        assert "one patient" in refusal(server, record)
    assess(server, bundle(HEIGHT | contained("A"), WEIGHT | contained("A"), response))
    assess(server, bundle(PATIENT, PATIENT, HEIGHT | about(f"{first}Patient/7"), WEIGHT))


def test_a_response_gives_the_rest_and_has_the_last_word(server):
    response = as_fhir({"referral_reason": "weight_loss", "weight_kg": 99}) | {"id": "r", "authored": "2026-04-09"}
    record = bundle(PATIENT, HEIGHT, WEIGHT)
    assessment = assess(server, bundle(PATIENT, HEIGHT, WEIGHT, response), DIET)
    man = {"sex": "male", "age": 45, "height_cm": "69 in", "weight_kg": 99, "referral_reason": "weight_loss"}
    assert chances(assessment) == server.predict(DIET, man).json()["probabilities"]
    assert [each["reference"] for each in assessment["basis"]] == [
        "QuestionnaireResponse/r",
        f"Observation/{HEIGHT['id']}",
    ]
    assert assess(server, parameters(data=record, response=response), DIET) == assessment


def test_a_task_with_no_scale_takes_the_age_at_the_response():
    response = as_fhir({"body_image": "overweight"}) | {"authored": "2031-04-08T09:00:00Z"}
    assert form_of(PATIENT, HEIGHT, WEIGHT, response, task=RISK).age == 49


def test_searches_may_be_nested_and_name_the_patient_in_any_way(server):
    patient = PATIENT | {"identifier": [{"system": "urn:mrn", "value": "12"}]}
    for subject in (
        {"reference": "urn:uuid:1"},
        {"reference": "https://a.example/fhir/Patient/7/_history/2"},
        {"identifier": patient["identifier"][0]},
    ):
        record = bundle(
            bundle(HEIGHT), bundle(WEIGHT | {"subject": subject, "encounter": {"reference": "Encounter/3"}})
        )
        record["entry"].append({"fullUrl": "urn:uuid:1", "resource": patient})
        assessment = assess(server, record)
        assert (assessment["subject"], assessment["encounter"]) == (
            {"reference": "Patient/7"},
            {"reference": "Encounter/3"},
        )


@pytest.mark.parametrize(
    ("resources", "cause"),
    [
        ([PATIENT, WEIGHT, PATIENT | {"id": "8"}], "one patient"),
        ([PATIENT, WEIGHT | {"subject": {"reference": "Patient/77"}}], "one patient"),
        ([PATIENT, WEIGHT, as_fhir({}) | {"subject": {"reference": "Patient/8"}}], "one patient"),
        ([WEIGHT | {"subject": {"reference": "Patient/8"}}, as_fhir({"Gender": "Male", "Age": 44})], "one patient"),
        ([PATIENT, WEIGHT, as_fhir({}), as_fhir({})], "second QuestionnaireResponse"),
        ([PATIENT], "A record gives it as a final Observation with LOINC 29463-7 or 3141-9"),
        ([PATIENT, WEIGHT, observation("29463-7", 91, "kg")], "which is the latest"),
        ([PATIENT, WEIGHT, observation("29463-7", 70, "kg", "2026")], "which is the latest"),
        ([PATIENT, WEIGHT, observation("29463-7", 70, "kg", None)], "which is the latest"),
        ([PATIENT, WEIGHT, observation("29463-7", 70, "kg", "04/01/2026")], "effectiveDateTime: Must be a date"),
        ([PATIENT, WEIGHT, observation("29463-7", 70, "", "2026-04-01")], "unit codes"),
        ([PATIENT, observation("29463-7", 70, "kg", None)], "effective date"),
        ([PATIENT, observation("29463-7", 70, "kg", "2026-02-30")], "effectiveDateTime: Must be a date"),
        ([PATIENT, WEIGHT | {"modifierExtension": [{"url": "urn:x"}]}], "Bundle.entry.2.resource.modifierExtension"),
        ([PATIENT | {"birthDate": "2006-01-01"}, WEIGHT], "within 90 days"),
        ([WEIGHT, as_fhir({"Gender": "Male", "Age": "19"}) | {"authored": "2026-03-02"}], "within 90 days"),
    ],
)
def test_a_record_that_leaves_doubt_is_refused(server, resources, cause):
    assert cause in refusal(server, bundle(HEIGHT, *resources))


def test_a_child_on_their_birthday_is_not_half_a_year_older(server):
    assessment = assess(server, bundle(CHILD, observation("8302-2", 140, "cm"), observation("29463-7", 42, "kg")))
    exact = server.predict(LEVEL, {"Gender": "Male", "Age": 10.001, "Height": 1.4, "Weight": 42}).json()
    assert fields(assessment)["bmi_for_age"] == [{name: [value] for name, value in exact["bmi_for_age"].items()}]


@given(st.dates(date(1920, 1, 1), date(2020, 1, 1)), st.integers(0, 30_000))
def test_an_age_is_in_the_right_year_and_a_childs_is_exact(born, days):
    day = born + timedelta(days)
    age = age_on(day, born)
    assert int(age) == (int(f"{day:%Y%m%d}") - int(f"{born:%Y%m%d}")) // 10_000
    assert age % 1 == 0 if age >= 20 else (age % 1 and age == pytest.approx(days / 365.25, abs=0.005))


@given(st.integers(0, 3), st.data(), ANYTHING)
def test_any_damage_to_a_record_is_read_or_refused(place, data, value):
    resources = [PATIENT, HEIGHT, WEIGHT, as_fhir({"Age": 44}) | {"authored": "2026-03-02"}]
    element = data.draw(st.sampled_from([*resources[place], "identifier", "subject", "contained", *MORE_ELEMENTS]))
    resources[place] = resources[place] | {element: value}
    try:
        assert form_of(*({"resource": each} for each in resources)).bmi == 30.0
    except InvalidAnswers as invalid:
        assert invalid.errors  # noqa: PT017 - either outcome is right


def test_resources_with_no_id_are_known_by_their_full_urls(server):
    subject = {"subject": {"reference": "urn:uuid:0"}}
    resources = [PATIENT, HEIGHT | subject, WEIGHT | subject]
    entries = [
        {"fullUrl": f"urn:uuid:{place}", "resource": {name: each[name] for name in each.keys() - {"id"}}}
        for place, each in enumerate(resources)
    ]
    assessment = assess(server, bundle() | {"entry": entries})
    assert assessment["subject"] == subject["subject"]
    assert assessment["basis"] == [{"reference": "urn:uuid:1"}, {"reference": "urn:uuid:2"}]


@pytest.mark.parametrize(
    ("reference", "is_theirs"),
    [
        ("Patient?identifier=urn:mrn|12", True),
        ("Patient?identifier=urn%3Amrn%7C12", True),
        ("Patient?identifier=12", True),
        ("Patient?_id=7", True),
        ("Patient?identifier=urn:mrn|13", False),
        ("Patient?identifier=urn:other|12", False),
        ("Patient?identifier=|12", False),
        ("Patient?identifier=urn:mrn|12&family=Other", False),
        ("Patient?_id=8", False),
    ],
)
def test_a_conditional_reference_must_find_the_bundles_own_patient(server, reference, is_theirs):
    """R4, http.html: "references to resources may be replaced by a search URI"."""
    patient = PATIENT | {"identifier": [{"system": "urn:mrn", "value": "12"}]}
    record = bundle(patient, HEIGHT, WEIGHT | about(reference), kind="transaction")
    if is_theirs:
        assert assess(server, record) == assess(server, bundle(patient, HEIGHT, WEIGHT))
    else:
        assert "one patient" in refusal(server, record)


def with_further_code(measurement, system, code):
    return measurement | {"code": {"coding": [*measurement["code"]["coding"], {"system": system, "code": code}]}}


@pytest.mark.parametrize(
    ("system", "code"),
    [(LOINC, "8339-4"), (LOINC, "56077-1"), (LOINC, "75292-3"), (SNOMED, "170804003"), (SNOMED, "390734006")],
    ids=["at birth", "before pregnancy", "usual", "ideal", "target"],
)
def test_a_further_code_can_make_it_another_weight(server, system, code):
    """R4, Observation.code: all codes "need to be taken into account to correctly understand the meaning"."""
    other = with_further_code(observation("29463-7", 70, "kg", "2026-04-01"), system, code)
    assessment = assess(server, bundle(PATIENT, HEIGHT, WEIGHT, other))
    assert fields(assessment)["bmi"] == [30.0]
    assert any(note.startswith("Left out") and other["id"] in note for note in notes(assessment))
    assert "no further code" in refusal(server, bundle(PATIENT, HEIGHT, other))


@pytest.mark.parametrize(
    ("system", "code"), [(LOINC, "3141-9"), (LOINC, "8716-3"), (SNOMED, "27113001"), ("urn:flowsheet", "14")]
)
def test_a_further_code_for_the_same_weight_changes_nothing(system, code):
    later = with_further_code(observation("29463-7", 90, "kg", "2026-04-01"), system, code)
    assert form_of(PATIENT, HEIGHT, WEIGHT, later).weight == 90


def test_a_further_code_can_make_it_another_height():
    before_surgery = with_further_code(observation("8302-2", 180, "cm"), LOINC, "8307-1")
    assert form_of(PATIENT, HEIGHT, WEIGHT, before_surgery).bmi == 30.0


@pytest.mark.parametrize(
    ("weighed", "starting"),
    [
        ({"2026-01-05": 100, "2026-03-30": 91}, 100),
        ({"2025-06-01": 96, "2026-01-08": 100, "2026-01-15": 99}, 100),
        ({"2026-01-02": 100, "2026-01-08": 99}, 100),
        ({"2026-01-05T08:00:00Z": 100.4, "2026-01-05T09:00:00Z": 100, "2026-01-06": 99}, 100),
        ({"2026-03-30": 91}, 91),
    ],
)
def test_a_diet_starts_at_the_weight_nearest_to_the_response(weighed, starting):
    weights = [observation("29463-7", kg, "kg", when, id=f"w{kg}") for when, kg in weighed.items()]
    response = authored("2026-01-05", referral_reason="weight_loss")
    assert form_of(PATIENT, HEIGHT, *weights, response, task=DIET).weight_kg == starting


def test_of_a_records_responses_the_latest_to_this_questionnaire_is_read(server):
    old, new = authored("2025-03-02", Weight=80), authored("2026-03-02", Weight=90)
    survey = as_fhir({"93025-5": "yes"}) | {"id": "survey"}
    record = bundle(PATIENT, HEIGHT, WEIGHT, new, old, survey, kind="searchset")
    assessment = assess(server, record)
    assert fields(assessment)["bmi"] == [29.3]
    assert any("QuestionnaireResponse/survey" in note for note in notes(assessment))
    assert fields(assess(server, parameters(data=record, response=as_fhir({"Weight": 100}))))["bmi"] == [32.6]


def test_a_page_that_was_not_sent_is_noted(server):
    record = bundle(PATIENT, HEIGHT, WEIGHT, kind="searchset")
    for relation in ("self", "next"):
        assessment = assess(server, record | {"link": [{"relation": relation, "url": "https://a.example/2"}]})
        assert any("next page" in note for note in notes(assessment)) == (relation == "next")
