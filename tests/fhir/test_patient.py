import pytest

from tests.fhir.support import (
    HEIGHT,
    PATIENT,
    SNOMED,
    WEIGHT,
    about,
    assess,
    bundle,
    chances,
    codes,
    failing,
    fields,
    form_of,
    notes,
    observation,
    post,
    refusal,
)
from tests.support import LEVEL, PEOPLE, as_fhir
from weighpoint.tasks import TASKS

US_CORE = "http://hl7.org/fhir/us/core/StructureDefinition/us-core-"
BODY = HEIGHT, WEIGHT
CHILD = {"birthDate": "2012-03-02"}
CHILDS_BODY = observation("8302-2", 165, "cm"), observation("29463-7", 72, "kg")


def linked(kind, other, **more):
    return PATIENT | {"link": [{"type": kind, "other": {"reference": f"Patient/{other}"}}], **more}


def test_the_dead_get_no_forecast(server, public_data):
    refused = post(server, failing(public_data, "deceased"), "obesity-forecast")
    assert (codes(refused), "deceased" in refused.text) == (["not_covered"], True)


@pytest.mark.parametrize(
    ("patient", "cause"),
    [
        (PATIENT | {"deceasedBoolean": True}, "deceased"),
        (PATIENT | {"deceasedDateTime": "2026"}, "deceased"),
        (PATIENT | {"_deceasedDateTime": {"extension": [{"url": "urn:masked"}]}}, "deceased"),
        (PATIENT | {"deceasedBoolean": "true"}, "deceasedBoolean"),
        (PATIENT | {"active": False}, "not active"),
        (linked("replaced-by", 8), "replaced"),
        (linked("merged", 8), "link.0.type"),
        (PATIENT | {"implicitRules": "https://a.example/rules"}, "could change the meaning"),
        (PATIENT | {"modifierExtension": [{"url": "urn:x"}]}, "could change the meaning"),
    ],
)
def test_each_element_that_r4_marks_as_a_modifier_is_honoured_by_every_task(server, patient, cause):
    for task in TASKS:
        response = as_fhir(PEOPLE[task])
        assert cause in refusal(server, bundle(patient, response), task)
        assert cause in refusal(server, response | about("#7", contained=[patient]), task)


@pytest.mark.parametrize(
    "patient",
    [
        PATIENT | {"deceasedBoolean": False, "active": True},
        *(linked(kind, 8) for kind in ("replaces", "refer", "seealso")),
    ],
)
def test_a_patient_who_is_in_use_is_assessed(server, patient):
    assert assess(server, bundle(patient, *BODY)) == assess(server, bundle(PATIENT, *BODY))


@pytest.mark.parametrize(
    "patients",
    [
        [linked("replaces", 8)],
        [linked("replaced-by", 7, id="8", birthDate="1918-04-09"), PATIENT],
        [PATIENT | {"id": "8", "active": False, "gender": "female"}, linked("replaces", 8)],
        [linked("refer", 7, id="8"), PATIENT],
        [linked("seealso", 8), PATIENT | {"id": "8"}],
    ],
)
def test_linked_records_are_one_persons(server, patients):
    """R4, Patient.link: "Link to another patient resource that concerns the same actual patient"."""
    assert assess(server, bundle(*patients, HEIGHT | about("Patient/8"), WEIGHT)) == assess(
        server, bundle(PATIENT, *BODY)
    )


@pytest.mark.parametrize(
    ("other", "cause"), [({"deceasedBoolean": True}, "deceased"), ({"birthDate": "1918-04-09"}, "another sex or birth")]
)
def test_a_linked_record_that_says_otherwise_is_refused(server, other, cause):
    assert cause in refusal(server, bundle(linked("seealso", 8), PATIENT | {"id": "8", **other}, *BODY))


def test_a_child_born_female_is_on_the_girls_chart(server, public_data):
    assessment = assess(server, failing(public_data, "birth-sex"))
    girl = server.predict(LEVEL, {"Gender": "Female", "Age": 14.749, "Height": 1.65, "Weight": 72}).json()
    assert fields(assessment)["bmi_for_age"][0]["z"] == [girl["bmi_for_age"]["z"]]
    assert "The sex is from the extension us-core-birthsex of the Patient." in notes(assessment)


def test_us_cores_sex_needs_no_gender(server, public_data):
    assessment = assess(server, failing(public_data, "us-core-sex"), "obesity-forecast")
    woman = server.predict("obesity-forecast", {"Gender": "Female", "Age": 46, "Height": 1.65, "Weight": 95})
    assert chances(assessment) == woman.json()["probabilities"]


@pytest.mark.parametrize(
    ("extensions", "sex", "source"),
    [
        ({"individual-sex": {"valueCoding": {"system": SNOMED, "code": "248152002"}}}, "Female", "individual-sex"),
        ({"sex": {"valueCode": "248152002"}}, "Female", "us-core-sex"),
        ({"sex": {"valueCode": "248153007"}, "birthsex": {"valueCode": "F"}}, "Female", "birthsex"),
        ({"birthsex": {"valueCode": "UNK"}, "sex": {"valueCode": "248152002"}}, "Female", "us-core-sex"),
        ({"birthsex": {"valueCode": "ASKU"}}, "Male", "administrative gender"),
        ({"genderIdentity": {"valueCodeableConcept": {"text": "Female"}}}, "Male", "administrative gender"),
    ],
)
def test_a_recorded_sex_outranks_the_gender_and_is_named(server, extensions, sex, source):
    patient = PATIENT | {"extension": [{"url": US_CORE + name, **value} for name, value in extensions.items()]}
    assert form_of(patient, *BODY).sex == sex
    assert any(source in note for note in notes(assess(server, bundle(patient, *BODY))))


@pytest.mark.parametrize("gender", ["other", "unknown"])
def test_only_a_child_or_a_model_that_asks_needs_a_sex(server, gender):
    patient = PATIENT | {"gender": gender}
    assert fields(assess(server, bundle(patient, *BODY)))["prediction"] == ["Obesity_Type_I"]
    for record, task in [((patient | CHILD, *CHILDS_BODY), LEVEL), ((patient, *BODY), "obesity-forecast")]:
        assert codes(post(server, bundle(*record), task)) == ["required"]
        assert "no Patient whose sex or gender" in refusal(server, bundle(*record), task)


@pytest.mark.parametrize(("born", "age"), [("1981", 44), ("1981-02", 45), ("1981-04", 44), ("2008-02", 18)])
def test_an_adults_birth_date_may_be_a_year_or_a_month(server, born, age):
    """R4, Patient.birthDate: "At least an estimated year should be provided as a guess"."""
    record = PATIENT | {"birthDate": born}, *CHILDS_BODY
    assert int(form_of(*record).age) == age
    assert any("birthDate has no day" in note for note in notes(assess(server, bundle(*record))))


@pytest.mark.parametrize("born", ["2012", "2012-03", "2008", "2008-03"])
def test_one_who_could_be_a_child_needs_the_day(server, born):
    assert "birthDate with its day" in refusal(server, bundle(PATIENT | {"birthDate": born}, *CHILDS_BODY))
