"""Settings, from the command line and `WEIGHPOINT_*` variables, and the limits that are fixed."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from weighpoint.errors import WeighpointError

MAX_HEADER_BYTES = 32 * 2**10
SMALL_BODY_BYTES = 64 * 2**10  # a larger one counts against the buffered bytes
MAX_FORM_BYTES = 512 * 2**10  # twice a full list of weigh-ins, pretty-printed
MAX_BATCH_BYTES = 16 * 2**20  # or a FHIR record
MAX_VALUES = 400_000
MAX_REPLY_BYTES = 32 * 2**20
MAX_BUFFERED_BYTES = 48 * 2**20  # of large bodies and their replies, all together
MAX_BATCH_ITEMS = 10_000
MAX_EXPLAINED_ITEMS = 100
MAX_HEADERS = 100  # parsed, a short one takes twenty times its bytes
MAX_PIPELINED = 16
# TCP shows a client's reading only in steps of about 128 KiB, so a reply is given longer than a request.
REPLY_PATIENCE = 9
KEEP_ALIVE_SECONDS = 75  # longer than a proxy's usual 60, so that the proxy closes first
COMMENT = re.compile(r"(^|\s)#.*")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WEIGHPOINT_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1)
    models: Path | None = None
    api_keys: SecretStr | None = None
    api_keys_file: Path | None = None
    no_auth: bool = False
    cors_origins: str = ""
    access_log: bool = False
    tracing: bool = False
    max_in_flight: int = Field(1024, ge=1)
    request_seconds: float = Field(10, gt=0, le=3600)
    drain_seconds: int = Field(2, ge=0)

    @classmethod
    def read(cls, options: dict[str, Any], prefix: str = "") -> Self:
        try:
            return cls(**options)
        except ValidationError as failure:
            first = failure.errors()[0]
        name = str(first["loc"][0])
        origin = prefix + name if name in options else f"WEIGHPOINT_{name.upper()}"
        raise WeighpointError(f"{origin}: {first['msg']}.")

    @property
    def origins(self) -> list[str]:
        return self.cors_origins.replace(",", " ").split()

    def keys(self) -> list[bytes]:
        """Read afresh on each call, so that a reload takes up a changed file."""
        keys = []
        if self.api_keys is not None:  # even if empty, as an unset variable makes it in a caller's code
            keys += _keys_in(self.api_keys.get_secret_value().split(","), "WEIGHPOINT_API_KEYS", "item")
        if self.api_keys_file:
            try:
                lines = self.api_keys_file.read_text("utf-8-sig").split("\n")
            except UnicodeError:
                raise WeighpointError(f"{self.api_keys_file} must be UTF-8 text.") from None
            keys += _keys_in([COMMENT.sub("", line) for line in lines], str(self.api_keys_file), "line")
        return keys


def _keys_in(entries: list[str], source: str, unit: str) -> list[bytes]:
    for number, entry in enumerate(entries, 1):
        if len(entry.split()) > 1:
            raise WeighpointError(f"{source}, {unit} {number}: a key must have no space in it.")
    if keys := [entry.strip().encode() for entry in entries if entry.strip()]:
        return keys
    raise WeighpointError(f"{source} holds no key.")
