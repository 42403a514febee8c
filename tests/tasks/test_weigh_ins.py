import numpy as np
import pytest

from weighpoint.tasks.weigh_ins import left_out
from weighpoint_training.data import daily_weights

MISTAKES = {
    "pounds": lambda kg, _: kg * 2.2046,
    "a lost point": lambda kg, _: round(10 * kg),
    "a lost digit": lambda kg, _: kg % 10,
    "a wrong ten": lambda kg, random: kg + random.choice([-10, 10]),
    "another adult": lambda kg, random: kg * (1 + random.choice([-1, 1]) * random.uniform(0.1, 0.4)),
    "a child": lambda _, random: random.uniform(15, 45),
    "nothing measured": lambda *_: 0,
}


def made_up(random, every):
    days = np.arange(0, 140, every)
    return days.tolist(), (random.uniform(65, 110) * (1 - days / 1500 + random.normal(0, 0.007, len(days)))).tolist()


@pytest.mark.parametrize("every", [1, 3, 7])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_planted_mistakes_are_left_out_even_first_and_last(every, mistake):
    random, found = np.random.default_rng(0), []
    for _ in range(60):
        days, kilograms = made_up(random, every)
        planted = sorted({0, int(random.integers(3, len(days) - 3)), len(days) - 1})
        for place in planted:
            kilograms[place] = MISTAKES[mistake](kilograms[place], random)
        left = left_out(days, kilograms)
        assert set(left) <= set(planted)
        found += [place in left for place in planted]
    assert np.mean(found) >= 0.95


@pytest.mark.usefixtures("public_data")
def test_real_weights_are_kept_and_mistakes_among_them_are_not():
    random, logs, found = np.random.default_rng(0), daily_weights.logs(), []
    assert sum(len(left_out([*log], [*log.values()])) for log in logs) < 0.01 * sum(map(len, logs))
    for log in logs:
        for place in range(len(log)):
            kilograms = [*log.values()]
            kilograms[place] = random.choice([*MISTAKES.values()])(kilograms[place], random)
            found.append(place in left_out([*log], kilograms))
    assert np.mean(found) >= 0.95


@pytest.mark.parametrize("every", [1, 7, 14])
@pytest.mark.parametrize("step", [-0.2, -0.1, -0.06, 0.06, 0.1, 0.2])
def test_a_lasting_change_is_kept(every, step):
    kilograms = [90] * 10 + [90 * (1 + step)] * 4
    assert left_out(range(0, 14 * every, every), kilograms) == []


def test_wasting_is_kept():
    assert left_out([0, 100, 200, 290], [55, 55, 54, 39]) == []


def test_a_long_spell_in_pounds_is_no_lasting_change():
    assert left_out(range(400), [90] * 150 + [198] * 100 + [89] * 150) == [*range(150, 250)]


def test_a_partner_on_the_same_scale_is_left_out_in_any_order():
    log = [(day, 92 - day / 20) for day in range(100)] + [(day, 76) for day in range(0, 100, 3)]
    shuffled = np.random.default_rng(0).permutation(log)
    assert left_out(*shuffled.T.tolist()) == np.flatnonzero(shuffled[:, 1] == 76).tolist()


@pytest.mark.parametrize("kilograms", [[88, 194], [31, 88], [88, 70] * 10, [0, 0]])
def test_it_does_not_guess_between_two_people(kilograms):
    with pytest.raises(ValueError, match="weight"):
        left_out(range(len(kilograms)), kilograms)
