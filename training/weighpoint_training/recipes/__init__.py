"""How each served model is trained, measured and described. A task's module has `fit(order)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weighpoint.errors import NotFound
from weighpoint_training.data.labelled import OwnFile


@dataclass(frozen=True)
class Order:
    """What the user asked for."""

    out: Path
    model: str | None = None
    file: OwnFile | None = None

    def among(self, known: Sequence[str], default: Sequence[str] | None = None) -> Sequence[str]:
        if self.model is not None and self.model not in known:
            raise NotFound.among("model", known)
        return [self.model] if self.model else default or known
