"""What the page draws a BMI against. It is the same for everyone, so no answer goes into an address."""

from functools import cache
from typing import Any

from weighpoint.tasks import growth, levels

YOUNGEST = 5


def _growth_chart(reference: growth.GrowthReference, sex: str) -> dict[str, Any]:
    """The BMIs at which normal weight, overweight and obesity begin, at every half year."""
    ages = [half / 2 for half in range(2 * YOUNGEST, 2 * reference.until_age + 1)]
    curves = [[round(reference.chart(sex, age).at(z), 2) for age in ages] for z in reference.category_z]
    return {"ages": ages, "curves": curves}


@cache
def charts() -> dict[str, Any]:
    """By the `cut_offs` of a reply."""
    return {
        "adults": {"who": levels.CUT_OFFS, "asian": levels.ASIAN_CUT_OFFS},
        "children": {
            name: {sex: _growth_chart(reference, sex) for sex in ("female", "male")}
            for name, reference in {"who": growth.WHO, "cdc": growth.CDC}.items()
        },
    }
