"""What a model predicts, and the words for it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    event: tuple[str, ...]
    """The labels whose joint chance is judged, however many the task has."""
    noun: str
    happened: str
    in_need: str
    """Said of those who need support."""
    wanted: bool = False
    """Whether the event is the good news, so that support goes to the lowest chances."""
    is_chance: bool = True
    """If not, the label all but follows from the answers: it is right or wrong, with no chance to correct."""
