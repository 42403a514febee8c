import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fhir.support import assess, chances, codes, documented, item, measured, parameters, post, refusal, with_items
from tests.support import ANYTHING, DIET, LEVEL, MAN, PATIENT, as_fhir
from weighpoint.fhir.request import read_request
from weighpoint.fhir.steps import at_once
from weighpoint.forms.units import UNITS
from weighpoint.tasks import TASKS

UNMEASURED = as_fhir({"Gender": "Male", "Age": 31})
ABSENT = "http://hl7.org/fhir/StructureDefinition/data-absent-reason"
DECLINED = {"extension": [{"url": ABSENT, "valueCode": "asked-declined"}]}
DIETER = {name: PATIENT[name] for name in TASKS[DIET].form.required()}


def test_the_documented_examples_are_assessed_at_both_addresses(server):
    for task, body in documented():
        assert server.http.post(f"/fhir/{task}/$assess", json=body).json() == assess(server, body, task)


def test_items_may_be_nested(server):
    first, second, *rest = as_fhir(MAN)["item"]
    first["answer"][0]["item"] = [second]
    nested = as_fhir({}) | {"item": [{"linkId": "group", "item": [first, *rest]}]}
    assert assess(server, nested) == assess(server, as_fhir(MAN))


@pytest.mark.parametrize(
    "items",
    [
        [measured("8302-2", 70, "[in_i]"), measured("/29463-7", 200, "[lb_av]")],
        [measured("height", 177.8, "cm"), measured("3141-9", 90718.474, "g")],
        [measured("Height", 70, None, unit="in"), measured("Weight", 200, None, unit="lb")],
        [measured("Height", 1.778, "m", unit="metres"), measured("Weight", 90.718474, "Kg")],
        [item("Height", valueString="5 ft 10 in"), item("Weight", valueString="200 lb")],
        [measured("Height", 70, "[in_i]"), measured("Weight", 90.718474, "kg")],
        [measured("Height", 70, "[in_i]"), item("Weight", valueDecimal=90.718474)],
    ],
)
def test_units_convert_and_loinc_codes_stand_for_names(server, items):
    metric = server.predict(
        LEVEL, {"Gender": "Male", "Age": 31, "Height": 1.778, "Weight": 90.718474}, model="logistic"
    )
    assert chances(assess(server, with_items(UNMEASURED, *items), model="logistic")) == metric.json()["probabilities"]


@given(st.sampled_from([each for each in UNITS if each.dimension == "mass"]), st.floats(50, 200), st.data())
def test_a_weight_in_any_spelling_of_any_unit_reads_back(unit, kilograms, data):
    amount = round(kilograms / unit.size, 0 if unit.symbol == "st" else 3)
    spelling = data.draw(st.sampled_from([unit.ucum, unit.symbol.title(), unit.words, *unit.spellings.split()]))
    weight = item("Weight", valueQuantity={"value": amount, data.draw(st.sampled_from(["code", "unit"])): spelling})
    body = with_items(UNMEASURED, measured("Height", 180, "cm"), weight)
    answers = at_once(read_request(json.dumps(body).encode(), TASKS[LEVEL])).answers.given
    assert TASKS[LEVEL].form.read(answers).weight == pytest.approx(amount * unit.size)


@pytest.mark.parametrize(
    ("heights", "cause"),
    [
        ([], "Height: Is required"),
        ([measured("Height", 1800, "mm", unit="cm")], "unit codes: m, cm, [in_i]"),
        ([measured("Height", 180, "kg")], "unit codes"),
        ([measured("Height", 180, None)], "unit codes"),
        ([measured("Height", 70, "[in_i]", unit="cm")], "agree"),
        ([measured("Height", 5.9, "[ft_i]")], "5 ft 9 in"),
        ([measured("Height", 180, "m")], "0.9 to 2.5"),
        ([measured("Height", 1.8, "cm")], "0.9 to 2.5"),
        ([measured("Height", -180, "cm")], "0.9 to 2.5"),
        ([measured("Height", 180, "cm", comparator="<")], "comparator"),
        ([item("Height", valueDecimal=1.8, valueString="1.7")], "one value"),
        ([item("Height", valueUri="urn:x")], "one value"),
        ([item("Height", valueDate="2020")], "not be a date"),
        ([measured("Height", 180, "cm"), measured("8302-2", 170, "cm")], "once"),
        ([measured("Height", 180, "cm"), item("Waist", valueDecimal=90)], "Waist: Is not on this form"),
        ([measured("Height", 180, "cm"), measured("Waist", 90, "cm")], "Waist: Is not on this form"),
        ([measured("Height", 180, "cm"), item("CALC", valueCoding={"display": "Never"})], "with a code"),
    ],
)
def test_an_answer_is_understood_whole_or_refused(server, heights, cause):
    assert cause in refusal(server, with_items(UNMEASURED, *heights, measured("Weight", 90, "kg")))


def test_typed_inches_put_a_plain_weight_in_doubt(server):
    body = with_items(UNMEASURED, item("Height", valueString="5 ft 10 in"), item("Weight", valueDecimal=200))
    assert codes(post(server, body)) == ["ambiguous_unit"]


@pytest.mark.parametrize(
    "answer", [DECLINED, {"_valueBoolean": DECLINED}, {"valueCoding": DECLINED}, {"valueQuantity": DECLINED}]
)
def test_a_declined_item_is_unanswered(server, answer):
    assert assess(server, with_items(as_fhir(DIETER), item("smokes", **answer)), DIET) == assess(
        server, as_fhir(DIETER), DIET
    )
    unweighed = with_items(UNMEASURED, measured("Height", 180, "cm"), item("Weight", **answer))
    assert codes(post(server, unweighed)) == ["required"]


def test_only_an_empty_answer_with_that_reason_is_declined(server):
    for answer in ({"extension": [{"url": "urn:x"}]}, {"valueQuantity": {"value": 3, "code": "mg"}, **DECLINED}):
        assert codes(post(server, with_items(as_fhir(DIETER), item("smokes", **answer)), DIET)) == ["invalid"]


@pytest.mark.parametrize(
    ("document", "code"),
    [
        ('{"resourceType": ', "invalid_json"),
        ("[]", "not_a_form"),
        ('{"resourceType": "Patient"}', "not_a_form"),
        ('{"resourceType": "Parameters"}', "required"),
        (json.dumps(with_items(as_fhir(MAN), item("age", valueInteger=31))), "given_twice"),
    ],
)
def test_error_codes_are_those_of_the_json_api(server, document, code):
    assert codes(server.http.post(f"/fhir/{LEVEL}/$assess", content=document)) == [code]


def test_a_bad_unit_does_not_hide_other_errors(server):
    issues = post(server, with_items(UNMEASURED, measured("Weight", 90, "mg"))).json()["issue"]
    found = [(issue["diagnostics"].split(":")[0], issue["details"]["coding"][0]["code"]) for issue in issues]
    assert found == [("Weight", "invalid"), ("Height", "required")]


@pytest.mark.parametrize(
    ("items", "lunch"),
    [
        ([item("lunch_time-skipped", valueBoolean=True)], "skipped"),
        ([item("lunch_time-skipped", valueBoolean=False)], None),
        ([item("lunch_time-skipped", valueBoolean=False), item("lunch_time", valueTime="13:30:00")], "13:30"),
        ([item("lunch_time", valueCoding={"code": "skipped"})], "skipped"),
        ([item("lunch_time", valueString="1:30 pm")], "13:30"),
    ],
)
def test_a_meal_is_a_time_or_is_skipped(server, items, lunch):
    expected = server.predict(DIET, DIETER | {"lunch_time": lunch}, model="ann").json()["probabilities"]
    assert chances(assess(server, with_items(as_fhir(DIETER), *items), DIET, model="ann")) == expected


def test_a_meal_cannot_be_both(server):
    both = item("lunch_time", valueTime="13:30:00"), item("lunch_time-skipped", valueBoolean=True)
    assert "not both" in refusal(server, with_items(as_fhir(DIETER), *both), DIET)


def test_a_time_is_on_the_24_hour_clock_but_typed_text_may_be_ambiguous(server):
    exact = chances(assess(server, with_items(as_fhir(DIETER), item("bed_time", valueTime="11:00")), DIET))
    assert exact == server.predict(DIET, DIETER | {"bed_time": "11:00 am"}).json()["probabilities"]
    assert "am or pm" in refusal(server, as_fhir(DIETER | {"bed_time": "11:00"}), DIET)


@pytest.mark.parametrize(
    "url",
    [f"urn:weighpoint:questionnaire:{LEVEL}|2", f"Questionnaire/{LEVEL}", f"https://a.example/Questionnaire/{LEVEL}"],
)
def test_only_a_response_to_this_questionnaire_is_read(server, url):
    assess(server, as_fhir(MAN) | {"questionnaire": url})
    assert "questionnaire: Must be" in refusal(server, as_fhir(MAN) | {"questionnaire": url.replace(LEVEL, DIET)})


def test_what_could_change_the_meaning_is_refused(server):
    modifier = {"modifierExtension": [{"url": "https://a.example/negated", "valueBoolean": True}]}
    for body in (
        as_fhir(MAN) | modifier,
        with_items(as_fhir(MAN), {"linkId": "group", **modifier}),
        with_items(as_fhir(MAN), item("cut_offs", valueString="who", **modifier)),
        parameters(response=as_fhir(MAN) | modifier),
        parameters(response=as_fhir(MAN)) | {"implicitRules": "https://a.example/rules"},
    ):
        assert "could change the meaning" in refusal(server, body)
    assert "status" in refusal(server, as_fhir(MAN) | {"status": "entered-in-error"})


def test_parameters_hold_the_response_and_the_model(server):
    response = as_fhir(MAN)
    assert assess(server, parameters(response=response, model="knn")) == assess(server, response, model="knn")
    assert "model" in refusal(server, parameters(response=response, model="knn"), model="logistic")
    assert post(server, parameters(response=response, model="other")).status_code == 404
    assert "'response', 'data' or 'model'" in refusal(server, parameters(answers=response))
    assert "Must have a Bundle" in refusal(server, parameters(data=response))


def test_no_error_repeats_what_was_sent(server):
    mark = "7319"
    for body in (
        {"resourceType": mark},
        as_fhir(MAN) | {"status": mark, "authored": f"{mark}-77"},
        as_fhir(MAN) | {"questionnaire": mark},
        as_fhir(MAN) | {"subject": {"reference": f"#{mark}"}},
        with_items(UNMEASURED, measured("Height", 7319, mark), measured("Weight", 7319, "kg")),
        parameters(**{mark: mark}),
        parameters(response=as_fhir(MAN), model=mark),
    ):
        response = post(server, body)
        assert response.is_client_error
        assert mark not in response.text


@given(st.sampled_from(["valueDecimal", "valueString", "valueTime", "valueCoding", "valueQuantity", "item"]), ANYTHING)
def test_any_answer_or_subject_is_assessed_or_refused(server, kind, value):
    for link in ("years_married", "lunch_time-skipped", "extra.x", "extra"):
        body = with_items(as_fhir(DIETER), item(link, **{kind: value}), item("extra.y", valueString=""))
        assert server.http.post(f"/fhir/{DIET}/$assess", content=json.dumps(body)).status_code == 422
    body = as_fhir(MAN) | {"subject": {"reference": "#p"}, "contained": [{"id": "p", "x": value}]}
    response = server.http.post(f"/fhir/{LEVEL}/$assess", content=json.dumps(body))
    assert response.status_code in (200, 422)
    json.loads(response.text, parse_constant=pytest.fail)


def test_deep_nesting_is_refused(server):
    groups = '{"linkId": "g", "item": [' * 300 + "]}" * 300
    document = f'{{"resourceType": "QuestionnaireResponse", "item": [{groups}]}}'
    [issue] = server.http.post(f"/fhir/{LEVEL}/$assess", content=document).json()["issue"]
    assert "recursion limit" in issue["diagnostics"]


def test_pipelined_replies_keep_their_order_when_parameters_name_the_model(server):
    models = ["knn", None, "logistic", None]
    bodies = [parameters(response=as_fhir(MAN), model=model) if model else as_fhir(MAN) for model in models]
    head = f"POST /fhir/{LEVEL}/$assess HTTP/1.1\r\nhost: a\r\ncontent-length: {{}}\r\n{{}}\r\n"
    texts, last = [json.dumps(body) for body in bodies], ["", "", "", "connection: close\r\n"]
    with server.connect() as connection:
        sent = (head.format(len(text), header) + text for text, header in zip(texts, last, strict=True))
        connection.sendall("".join(sent).encode())
        replies = connection.makefile().read().split("HTTP/1.1 ")[1:]
    through_the_app = [assess(server, body, _format="json") for body in bodies]
    assert [json.loads(reply.partition("\n\n")[2]) for reply in replies] == through_the_app
