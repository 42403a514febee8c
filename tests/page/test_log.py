"""Reading dated weights from text: whole, and never by guess."""

import random
from datetime import date, timedelta

import pytest

from weighpoint.tasks.diet_progress import WeighIn

READ = """async ([module, entries]) => {
    const { readLog } = await import(module);
    return entries.map((entry) => readLog(entry, ["weight_kg"], true));
}"""
TWO_DAYS = [("2026-01-05", 88.4), ("2026-01-19", 86.6)]
UNDERSTOOD = [
    "2026-01-05 88.4 kg\n2026-01-19 191 lb",
    "\n 5 Jan 2026: 88,4kg \n\nMonday, January 19th, 2026 - 13 st 9 lb\n",
    "88.4 kg\t05.01.2026\n86.6 kilos 19.01.2026",
    "1/5/2026 7:12 AM\t194.9 lbs\n1/19/2026 11:59 PM\t13st 9",
    "2026-01-05T23:30:00-08:00,88.4 kg\n2026-01-19T00:10Z,86.6 kg",
    "Date\tTime\tFat (kg)\tWeight (kg)\n2026/01/05\t07:00\t30\t88.4\n2026/01/06\t07:00\t29\t\n2026/01/19\t\t\t86.6",
    'note,"Body weight, lb",day\n"ate, a lot",194.9,5-Jan-2026\n,191,19-Jan-2026',
    "weight in kg\n2026-01-05 88.4\n2026-01-19 86.6",
]
REFUSED = {
    "2026-01-05 88 kg\n12 Jan 87 kg": "Line 2 needs one date with its year",
    "2026-02-30 88 kg": "Line 1: there is no day “2026-02-30”",
    "13/01/2026 88 kg\n01/14/2026 87 kg": "Use one order",
    "2026-01-05 13.9 st": "Line 1 needs one weight",
    "2026-01-05 13 st 15 lb": "Line 1 needs one weight",
    "2026-01-05 88 kg 2": "Line 1 needs one weight",
    "2026-01-05 88.4 31.0": "Line 1 needs one weight",
    "2026-01-05 -88 kg": "Line 1 needs one weight",
    "2026-01-05 88 bananas": "not “88 bananas”",
    "2026-01-05": "Line 1 needs one weight",
    "2026-01-05,88,4": "could part columns or mark decimals",
    "date,weight_kg\n2026-01-05,88,4": "Line 2 has more columns",
    "date,fat,goal weight\n2026-01-05,30,80": "must be headed “weight”",
    "born,date,weight_kg\n1990-01-01,2026-01-05,88": "Line 2 needs one date with its year",
    "date,weight": "No line has a date",
    "2026-01-05 88 kg " * 200: "far too long",
}


@pytest.fixture(scope="module")
def read(server, browser):
    with browser.new_page() as page:
        page.goto(server.url)
        yield lambda *entries: page.evaluate(READ, [f"{server.url}/static/log/reading.js", entries])


def weigh_ins(reading):
    """As the service reads what is sent, which must be what the chart draws."""
    assert not reading.get("fault")
    sent = [WeighIn.read({"date": row["date"], "weight_kg": row["answers"][0]}) for row in reading["rows"]]
    assert [each.weight_kg for each in sent] == pytest.approx([row["kg"] for row in reading["rows"]])
    return [(str(each.date), round(each.weight_kg, 1)) for each in sent]


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_what_shows_its_dates_and_units_is_read_with_no_question(read, text):
    [reading] = read({"text": text})
    assert (weigh_ins(reading), reading["asks"]) == (TWO_DAYS, [])


@pytest.mark.parametrize(("text", "words"), REFUSED.items(), ids=range(len(REFUSED)))
def test_what_is_not_understood_whole_is_refused_with_its_cause(read, text, words):
    [reading] = read({"text": text, "unit": "kg", "order": "dayFirst"})
    assert words in reading["fault"]
    assert not reading["rows"]


def test_a_short_year_is_not_taken_for_a_day(read):
    [reading] = read({"text": "26/01/05 88 kg"})
    assert [words for _, words in reading["asks"][0]["options"]] == ["26 January 2005", "5 January 2026"]


def test_dates_in_either_order_are_read_rightly_or_asked_about(read):
    chance = random.Random(0)
    logs = []
    for _ in range(300):
        days = [date(2026, 1, 1) + timedelta(chance.randrange(365)) for _ in range(chance.randint(1, 3))]
        order, pattern = chance.choice([("dayFirst", "%d/%m/%Y"), ("dayFirst", "%d.%m.%y"), ("monthFirst", "%m/%d/%Y")])
        logs.append((days, order, "\n".join(f"{day:{pattern}} 80 kg" for day in days)))
    unaided = read(*({"text": text} for *_, text in logs))
    told = read(*({"text": text, "order": order} for _, order, text in logs))
    for (days, *_), first, second in zip(logs, unaided, told, strict=True):
        right = [(str(day), 80) for day in days]
        assert weigh_ins(second) == right
        assert not first["rows"] if first["asks"] else weigh_ins(first) == right
    assert 30 < sum(bool(each["asks"]) for each in unaided) < 270


def test_three_scales_exports_give_one_log(read, public_data):
    texts = [(public_data / f"weigh-ins/scale-{name}.csv").read_text() for name in ("iso", "us", "dotted-dates")]
    iso, us, dotted = read(*({"text": text} for text in texts))
    assert [ask["name"] for ask in dotted["asks"]] == ["unit"]  # its heading is only "weight"
    [dotted] = read({"text": texts[2], "unit": "kg"})
    assert sorted(weigh_ins(iso)) == sorted(weigh_ins(us)) == sorted(weigh_ins(dotted))
