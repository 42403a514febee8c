"""Reading a card of format 2, from when every form asked for sex and no card had to say that its model needs it."""

from typing import Any


def upgrade(card: dict[str, Any]) -> dict[str, Any]:
    needs = card.get("needs", [])
    return card | {"format_version": 3, "needs": ["Gender", *needs] if card["task"] == "obesity-level" else needs}
