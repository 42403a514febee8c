"""Which version of a resource counts, where a Bundle holds several or deletes it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.datatypes import Entry
from weighpoint.fhir.dates import DAY, is_date_time


@dataclass(eq=False)
class Version:
    entry: Entry
    name: str
    """The same for every version of a resource, or empty if nothing identifies it."""
    server: str
    version_id: str
    updated: str
    is_deleted: bool
    in_history: bool

    @property
    def is_withdrawn(self) -> bool:
        return self.is_deleted or self.entry.resource.get("status") == "entered-in-error"


def current(versions: Iterable[Version]) -> list[Entry]:
    """The latest version of each resource, unless that withdraws it."""
    by_name: defaultdict[object, list[Version]] = defaultdict(list)
    for version in versions:
        by_name[version.name or version].append(version)
    kept: list[Entry] = []
    for own in by_name.values():
        latest = _latest(own) if len(own) > 1 else own
        if not any(each.is_withdrawn for each in latest):
            kept += (each.entry for each in latest)
    return kept


def _latest(versions: list[Version]) -> list[Version]:
    """More than one if they are copies, or state no version. Their readers check that those agree."""
    if len({each.server for each in versions if each.server}) > 1:  # so not one resource
        return versions
    if all(len(each.updated) > DAY and is_date_time(each.updated) for each in versions):
        last = max(datetime.fromisoformat(each.updated) for each in versions)
        versions = [each for each in versions if datetime.fromisoformat(each.updated) == last]
    if all(each.version_id.isdecimal() for each in versions):  # R4 promises no order, but numbers are serial
        highest = max((len(each.version_id), each.version_id) for each in versions)[1]
        versions = [each for each in versions if each.version_id == highest]
    if all(each.in_history for each in versions):  # which has the oldest last
        return versions[:1]
    if len({each.version_id for each in versions}) > 1 and not any(each.is_withdrawn for each in versions):
        detail = "Has another version here, and neither meta.lastUpdated nor meta.versionId tells which is the latest."
        raise InvalidAnswers.at(None, f"{versions[-1].entry.path}: {detail}")
    return versions
