"""Leaving out of a large record, before it is parsed whole, the resources that will not be read."""

import json
import re
from itertools import chain, pairwise

from weighpoint.fhir.bundle import is_read
from weighpoint.fhir.datatypes import AnyResource
from weighpoint.fhir.steps import Steps

_RESOURCE = re.compile(rb'"resource"\s*:\s*(?={)')  # never inside a string, where its quotes would be escaped
_LONGEST_SKIMMED = 256 * 2**10
_MOST_SKIMMED = 100_000
_DECODER = json.JSONDecoder()


def skim(document: bytes) -> Steps[bytes]:
    """The document, with `null` for each of those resources. A step parses one and lets it go, to spare memory."""
    if document.count(b'"resource"') > _MOST_SKIMMED:  # too small for leaving them out to save anything
        return document
    starts = (found.end() for found in _RESOURCE.finditer(document))
    pieces: list[bytes] = []
    read_ids: set[str] = set()
    unread_by_code: list[tuple[str, int, slice]] = []
    for start, end in pairwise(chain([0], starts, [len(document)])):
        piece = document[start:end]
        if start and (found := _first_resource(piece)):
            resource, without_it = found
            if is_read(resource):
                read_ids.add(str(resource.get("id")))
            else:
                piece = without_it
                if resource.get("resourceType") in ("Observation", "Condition") and "id" in resource:
                    unread_by_code.append((str(resource["id"]), len(pieces), slice(start, end)))
        pieces.append(piece)
        yield
    for identity, place, span in unread_by_code:
        if identity in read_ids:  # it may be a later version, whose code was corrected
            pieces[place] = document[span]
    return b"".join(pieces)


def _first_resource(piece: bytes) -> tuple[AnyResource, bytes] | None:
    """The resource that it starts with, and the piece with `null` in its place."""
    if len(piece) > _LONGEST_SKIMMED:
        return None
    try:
        resource, length = _DECODER.raw_decode(text := piece.decode())
    except (ValueError, RecursionError):  # it holds other resources, or has a fault that parsing will report
        return None
    lines = "\n" * text.count("\n", 0, length)  # so that a later fault is reported on its own line
    return resource, f"null{lines}{text[length:]}".encode()
