"""A record's heights, taken together."""

import pytest

from tests.fhir.support import PATIENT, WEIGHT, assess, bundle, form_of, observation, refusal
from tests.support import as_fhir


def record(centimetres, born="1981-04-09", every=1):
    years = (2026 - every * back for back in reversed(range(len(centimetres))))
    heights = (observation("8302-2", cm, "cm", f"{year}-03-02") for year, cm in zip(years, centimetres, strict=True))
    return [PATIENT | {"birthDate": born}, WEIGHT, *heights]


@pytest.mark.parametrize("centimetres", [[163, 163, 164, 136], [163, 183]])
def test_a_height_that_the_adults_others_contradict_is_asked_for(server, centimetres):
    assert "all this adult's other heights" in refusal(server, bundle(*record(centimetres)))
    assess(server, bundle(*record(centimetres), as_fhir({"Height": 163, "Weight": 80})))


@pytest.mark.parametrize(
    "resources",
    [
        record([163, 136, 136, 163]),
        record([171, 163]),
        record([64, 163]),
        record([175, 163], born="1941-04-09", every=25),
        record([150, 163], born="2011-01-01"),
        record([130, 163], born="2006-01-01", every=9),
    ],
    ids=["corrected", "shoes", "nobody's", "old age", "growing", "grown"],
)
def test_any_other_is_believed(resources):
    assert form_of(*resources).height == pytest.approx(1.63)
