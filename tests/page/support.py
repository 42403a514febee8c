"""Uses the page as a person does: by the words on it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE, LAPTOP = {"width": 375, "height": 667}, {"width": 1366, "height": 650}
SEX, AGE, HEIGHT, WEIGHT = "What is your sex?", "How old are you?", "How tall are you?", "What do you weigh"


class Visitor:
    def __init__(self, page):
        self.page = page
        self.result = page.get_by_role("region", name="Result")
        self.headline = self.result.locator(".headline")

    def open(self, url, task):
        self.page.goto(f"{url}/#{task}")
        self.page.get_by_text("Loading.").wait_for(state="detached")

    def press(self, words):
        self.page.get_by_role("button", name=words, exact=True).click()

    def go_to(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        expect(self.page.get_by_role("form", name=title, exact=True)).to_be_visible()

    def unfold(self, opened=True):
        self.page.locator("details").evaluate_all("(all, open) => all.forEach((each) => each.open = open)", opened)

    def field(self, question):
        return self.page.locator(".field", has=self.page.locator(".question", has_text=question))

    def boxes(self, question):
        return [box.input_value() for box in self.field(question).locator("input").all()]

    def error(self, question):
        return self.field(question).locator(".error")

    def answer(self, answers):
        """Words to choose, or what to type: a tuple where there are two boxes."""
        for question, answer in answers.items():
            field = self.field(question)
            if field.locator("select").count():
                field.locator("select").select_option(label=answer)
            elif field.locator("textarea").count():
                self.paste(field.locator("textarea"), answer)
            elif field.locator("button").count():
                for unpressed in field.get_by_role("button", name=answer, exact=True, pressed=False).all():
                    unpressed.click()
                expect(field.get_by_role("button", pressed=True)).to_have_text(answer)
            else:
                texts = answer if isinstance(answer, tuple) else (answer,)
                for box, text in zip(field.locator("input").all(), texts, strict=True):
                    box.fill(str(text))

    def paste(self, box, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        box.press("ControlOrMeta+a")
        box.press("ControlOrMeta+v")

    def units(self, name):
        self.page.get_by_role("radio", name=name).check()

    def model(self, name):
        self.unfold()
        self.page.locator(".models label", has=self.page.get_by_text(name, exact=True)).click()

    def submit(self, answers=None):
        self.answer(answers or {})
        self.press("See the result")

    def sends(self, answers=None):
        """The response to the form."""
        with self.page.expect_response("**/predict/*explain=true") as answered:
            self.submit(answers)
        return answered.value

    def reads(self, *texts):
        for text in texts:
            expect(self.result).to_contain_text(text, use_inner_text=True)

    def does_not_read(self, words):
        expect(self.result).not_to_contain_text(words, use_inner_text=True)

    def is_accessible(self):
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            # The scheme changes nothing but the colours.
            only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
            found = Axe().run(self.page, options={"resultTypes": ["violations"], **only})
            assert not found.violations_count, found.generate_report()


def body(sex, age, height, weight):
    return {SEX: sex, AGE: age, HEIGHT: height, WEIGHT: weight}
