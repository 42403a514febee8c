"""Made-up people who all differ, so that nothing can be remembered from one request to the next."""

import random
from datetime import date, timedelta

from weighpoint.forms.questions import Choice
from weighpoint.forms.times import Clock
from weighpoint.tasks import growth


def dieter(draw, weigh_ins=30):
    """Who weighs in on about half the days. One in five has a weigh-in that is someone else's."""
    start, pace = draw.uniform(70, 130), draw.uniform(-0.02, 0.1)
    log = [
        {"date": str(date(2026, 1, 5) + timedelta(day)), "weight_kg": round(start - pace * day + draw.gauss(0, 0.5), 1)}
        for day in sorted(draw.sample(range(2 * weigh_ins), weigh_ins))
    ]
    if draw.random() < 0.2:
        draw.choice(log)["weight_kg"] = 31.2
    return {"weigh_ins": log, "goal_weight_kg": round(0.9 * start), "age": draw.randint(18, 70), "height_cm": 165}


def people(task, count, ages=(18, 40), seed=0):
    draw = random.Random(seed)
    if "weigh_ins" in task.form.questions:
        yield from (dieter(draw) for _ in range(count))
        return

    def answer(question):
        if isinstance(question, Choice):
            return draw.choice(list(question.options))
        if isinstance(question, Clock):
            hours = [hour for hour in range(24) if hour not in question.likelier_later]
            return f"{draw.choice(hours):02}:{draw.randrange(60):02}"
        return draw.randint(int(question.low), int(question.high))

    for _ in range(count):
        person = {name: answer(question) for name, question in task.form.questions.items() if question.is_factor}
        age = draw.randint(*ages)
        height = round(draw.uniform(0.87, 1.17) * growth.typical_body("female", age)[0], 2)
        weight = round(draw.uniform(19, 45) * height**2, 1)
        body = {"Age": age, "Height": height, "Weight": weight, "age": age, "height_cm": round(100 * height)}
        body |= {"weight_kg": weight, "referral_reason": "weight_loss", "years_married": 0}
        body |= {"eats_breakfast": draw.choice(["some_days", "most_days", "every_day"])}
        yield person | {name: value for name, value in body.items() if name in person}


def in_us_units(person):
    feet, inches = divmod(round(person["Height"] / 0.0254), 12)
    return person | {"Height": f"{feet} ft {inches} in", "Weight": f"{person['Weight'] / 0.45359237:.0f} lb"}
