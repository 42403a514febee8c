"""Leaving out of a large record, before it is parsed whole, the resources that will not be read."""

import json
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from weighpoint.fhir.bundle import is_read
from weighpoint.fhir.datatypes import part

_RESOURCE = re.compile(rb'"resource"\s*:\s*(?={)')  # never inside a string, where its quotes would be escaped
_LONGEST_SKIMMED = 256 * 2**10
_DECODER = json.JSONDecoder()


class Skim:
    """Each step parses one resource and lets it go, so a caller can take turns, and memory holds only what is read."""

    def __init__(self, document: bytes) -> None:
        self._document = document
        self._pieces: list[bytes] = []
        self._read_ids: set[str] = set()
        self._unread_observations: list[tuple[str, int, slice]] = []

    def steps(self) -> Iterator[None]:
        starts = (found.end() for found in _RESOURCE.finditer(self._document))
        for start, end in pairwise(chain([0], starts, [len(self._document)])):
            self._pieces.append(self._skimmed(slice(start, end)) if start else self._document[:end])
            yield

    def remainder(self) -> bytes:
        """The document, with `null` for each resource that is not read."""
        for identity, place, span in self._unread_observations:
            if identity in self._read_ids:  # it may be a later version, whose code was corrected
                self._pieces[place] = self._document[span]
        return b"".join(self._pieces)

    def _skimmed(self, span: slice) -> bytes:
        """From the start of one resource to the start of the next."""
        piece = self._document[span]
        if len(piece) > _LONGEST_SKIMMED:
            return piece
        try:
            resource, length = _DECODER.raw_decode(text := piece.decode())
        except (ValueError, RecursionError):  # it holds other resources, or has a fault that parsing will report
            return piece
        identity = str(part(resource, "id") or "")
        if is_read(resource):
            self._read_ids.add(identity)
            return piece
        if identity and part(resource, "resourceType") == "Observation":
            self._unread_observations.append((identity, len(self._pieces), span))
        lines = "\n" * text.count("\n", 0, length)  # so that a later fault is reported on its own line
        return f"null{lines}{text[length:]}".encode()
