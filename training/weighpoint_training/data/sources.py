"""The public files: from `WEIGHPOINT_DATA_DIR` if it is set, else from their publishers into a cache."""

import os
from pathlib import Path

import pooch

from weighpoint.errors import WeighpointError

SURVEY_FILE = "ObesityDataSet_raw_and_data_sinthetic.csv"
SURVEY_SHA256 = "28b6991062855d3d15642e38b1aa9d1b32fb7abbb5abf5b096f1868cd706154b"
SURVEY_URL = (
    "https://archive.ics.uci.edu/static/public/544/"
    "estimation+of+obesity+levels+based+on+eating+habits+and+physical+condition.zip"
)
NHANES_URL = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public/{year}/DataFiles/{name}"
FIRST_YEARS = dict(zip("EFGHIJ", range(2007, 2018, 2), strict=True))


class MissingData(WeighpointError):
    pass


def _local(relative: str) -> Path | None:
    """The file in the user's data folder, gzipped or not, if they have named a folder."""
    if not (folder := os.environ.get("WEIGHPOINT_DATA_DIR")):
        return None
    for path in (Path(folder, relative), Path(folder, f"{relative}.gz")):
        if path.is_file():
            return path
    raise MissingData(f"WEIGHPOINT_DATA_DIR is {folder}, which has no {relative}.")


def _download(url: str, name: str, member: str | None = None) -> Path:
    cache = pooch.os_cache("weighpoint")
    try:
        # Publishers repack archives, so it is the file inside that has a checksum.
        found = pooch.retrieve(url, None, name, cache, processor=member and pooch.Unzip([member]))
    except OSError as error:
        raise MissingData(
            f"Cannot download {url} ({type(error).__name__}). Set WEIGHPOINT_DATA_DIR to a folder that has it."
        ) from None
    return Path(found[0] if member else found)


def survey_path() -> Path:
    path = _local(f"uci/{SURVEY_FILE}") or _download(SURVEY_URL, "obesity.zip", SURVEY_FILE)
    if pooch.file_hash(str(path)) != SURVEY_SHA256:
        raise MissingData(f"{path} does not have the published file's SHA-256. Delete it and fetch it again.")
    return path


def nhanes_path(table: str, cycle: str) -> Path:
    name = f"{table}_{cycle}.xpt"
    return _local(f"nhanes/{name}") or _download(NHANES_URL.format(year=FIRST_YEARS[cycle], name=name), name)
