"""The public files: from `WEIGHPOINT_DATA_DIR` if it is set, else from their publishers into a cache."""

import os
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pooch

from weighpoint import __version__
from weighpoint.errors import WeighpointError

SURVEY_FILE = "ObesityDataSet_raw_and_data_sinthetic.csv"
SURVEY_SHA256 = "28b6991062855d3d15642e38b1aa9d1b32fb7abbb5abf5b096f1868cd706154b"
SURVEY_URL = (
    "https://archive.ics.uci.edu/static/public/544/"
    "estimation+of+obesity+levels+based+on+eating+habits+and+physical+condition.zip"
)
NHANES_URL = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public/{year}/DataFiles/{name}"
USER_AGENT = f"weighpoint/{__version__}"  # Zenodo refuses the default one, and asks a client to name itself
FIRST_YEARS = dict(zip("EFGHIJ", range(2007, 2018, 2), strict=True))

Reader = Callable[[Path], pd.DataFrame]
"""Raises unless the file is the one that was meant. `read_csv` alone would take an error page for a table."""


class MissingData(WeighpointError):
    pass


def public_table(relative: str, url: str, read: Reader) -> pd.DataFrame:
    """The table at `relative` in the user's data folder, or else in the cache. `url` may be a zip that holds it."""
    if folder := os.environ.get("WEIGHPOINT_DATA_DIR"):
        path = next(filter(Path.is_file, [Path(folder, relative), Path(folder, f"{relative}.gz")]), None)
        if path is None:
            raise MissingData(f"WEIGHPOINT_DATA_DIR is {folder}, which has no {relative}.")
    elif not (path := Path(pooch.os_cache("weighpoint"), relative)).is_file():
        return _download(url, path, read)
    try:
        return read(path)
    except Exception as error:  # each format's reader fails in its own way
        raise MissingData(f"Cannot read {path} ({error}). Delete it and fetch it again.") from None


def _download(url: str, path: Path, read: Reader) -> pd.DataFrame:
    """The file reaches the cache only once it has been read."""
    advice = f"Nothing was kept. Try again, or set WEIGHPOINT_DATA_DIR to a folder that has {path.name}."
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        try:
            pooch.HTTPDownloader(timeout=60, headers={"User-Agent": USER_AGENT})(url, draft, None)
        except OSError as error:
            raise MissingData(f"Cannot download {url} ({error}). {advice}") from None
        try:
            if url.endswith(".zip"):
                with zipfile.ZipFile(draft) as archive:
                    draft = Path(archive.extract(path.name, Path(folder, "unzipped")))
            table = read(draft)
        except Exception as error:
            raise MissingData(
                f"{url} did not give {path.name}, but perhaps an error page ({error}). {advice}"
            ) from None
        draft.replace(path)
    return table


def _checked_survey(path: Path) -> pd.DataFrame:
    # Publishers repack archives, so it is the file inside that has a checksum.
    if pooch.file_hash(str(path)) != SURVEY_SHA256:
        raise ValueError("it does not have the published file's SHA-256")
    return pd.read_csv(path)


def survey_table() -> pd.DataFrame:
    return public_table(f"uci/{SURVEY_FILE}", SURVEY_URL, _checked_survey)


def nhanes_table(table: str, cycle: str) -> pd.DataFrame:
    name = f"{table}_{cycle}.xpt"
    url = NHANES_URL.format(year=FIRST_YEARS[cycle], name=name)
    return public_table(f"nhanes/{name}", url, partial(pd.read_sas, format="xport", encoding="latin-1"))
