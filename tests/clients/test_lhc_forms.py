import re

import pytest
from playwright.sync_api import expect

from tests.fhir.support import assess, chances
from tests.support import DIET, PATIENT, until
from weighpoint.tasks import TASKS

PROGRESS = "diet-progress"
SCRIPTS = ["webcomponent/assets/lib/zone.min.js", "webcomponent/lhc-forms.js", "fhir/R4/lformsFHIR.min.js"]
FIRST_EXAMPLES = {name: dict(next(iter(task.examples.values()))) for name, task in TASKS.items() if name != PROGRESS}


class Form:
    """A Questionnaire in LHC-Forms, filled in as a person would."""

    def __init__(self, page, node_modules, questionnaire):
        self.page, self.items = page, {item["linkId"]: item for item in questionnaire["item"]}
        page.set_content('<div id="form"></div>')
        page.add_style_tag(path=node_modules / "lforms/dist/lforms/webcomponent/styles.css")
        for script in SCRIPTS:
            page.add_script_tag(path=node_modules / "lforms/dist/lforms" / script)
        page.evaluate("questionnaire => LForms.Util.addFormToPage(questionnaire, 'form')", questionnaire)

    def control(self, name):
        return self.page.locator(f'[id="{name}"]')

    def choose(self, name, words):
        self.control(name).click()
        self.page.locator("#completionOptions li").filter(
            has_text=re.compile(rf"^(\d+:)?\s*{re.escape(words)}$")
        ).click()
        expect(self.control(name)).to_have_value(re.compile(re.escape(words)))

    def answer(self, link, answer):
        item = self.items[link]
        if item["type"] == "boolean":
            self.control(f"{link}/1|{str(answer).lower()}").click()
        elif item["type"] == "choice":
            wording = {each["valueCoding"]["code"]: each["valueCoding"]["display"] for each in item["answerOption"]}
            self.choose(f"{link}/1", wording[str(answer)])
        elif item["type"] == "time":
            self.control(f"{link}/1").click()
            self.control(f"{link}/1").locator("input").fill(f"{answer}:00")
            self.page.keyboard.press("Enter")
        else:
            self.control(f"{link}/1").fill(str(answer))
            self.page.keyboard.press("Enter")

    def response(self):
        return self.page.evaluate("LForms.Util.getFormFHIRData('QuestionnaireResponse', 'R4', '#form')")


@pytest.mark.parametrize(("task", "person"), FIRST_EXAMPLES.items(), ids=FIRST_EXAMPLES)
def test_it_renders_the_questionnaire_and_its_response_is_accepted(server, node_modules, page, task, person):
    form = Form(page, node_modules, server.http.get(f"/fhir/Questionnaire/{task}").json())
    for item in form.items.values():
        expect(form.control(f"label-{item['linkId']}/1")).to_contain_text(item["text"])
    for link, answer in person.items():
        form.answer(link, answer)
    until(lambda: {item["linkId"] for item in form.response()["item"]} == person.keys(), 10)
    assert chances(assess(server, form.response(), task)) == server.predict(task, person).json()["probabilities"]


def test_a_person_picks_units_by_name_and_can_skip_a_meal(server, node_modules, page):
    form = Form(page, node_modules, server.http.get(f"/fhir/Questionnaire/{DIET}").json())
    expect(form.control("unit_height_cm/1")).to_have_value("centimetres")
    form.choose("unit_height_cm/1", "inches")
    form.choose("unit_weight_kg/1", "pounds")
    person = {name: PATIENT[name] for name in ("sex", "age", "referral_reason", "lunch_time")}
    for link, answer in (person | {"height_cm": 64, "weight_kg": 194, "dinner_time-skipped": True}).items():
        form.answer(link, answer)
    typed = person | {"height_cm": "64 in", "weight_kg": "194 lb", "dinner_time": "skipped"}
    assessment = assess(server, form.response(), DIET, model="ann")
    assert chances(assessment) == server.predict(DIET, typed, model="ann").json()["probabilities"]


def test_a_person_adds_a_group_for_each_weigh_in(server, node_modules, page):
    form = Form(page, node_modules, server.http.get(f"/fhir/Questionnaire/{PROGRESS}").json())
    for place, (day, kilograms) in enumerate([("01/05/2026", "88.4"), ("01/19/2026", "86.9")], 1):
        if place > 1:
            form.control("add-weigh_ins/1").click()
        form.control(f"weigh_ins.date/{place}/1").locator("input").fill(day)
        page.keyboard.press("Enter")
        form.control(f"weigh_ins.weight_kg/{place}/1").fill(kilograms)
        page.keyboard.press("Enter")
    until(lambda: [len(group["item"]) for group in form.response().get("item", ())] == [2, 2], 10)
    typed = [{"date": "2026-01-05", "weight_kg": 88.4}, {"date": "2026-01-19", "weight_kg": 86.9}]
    reply = server.predict(PROGRESS, {"weigh_ins": typed}).json()
    assert chances(assess(server, form.response(), PROGRESS)) == reply["probabilities"]
