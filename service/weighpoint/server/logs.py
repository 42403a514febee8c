"""JSON logs, a line each, on standard error."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

logger = logging.getLogger("weighpoint")


class JsonFormatter(logging.Formatter):
    starting_up = False
    """Until the first request there is no answer that a message could quote, so a failure is logged whole."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # asyncio adds the repr of callbacks and their arguments on later lines.
            "message": record.getMessage().partition("\n")[0] if record.name != "asyncio" else "Event loop fault",
        }
        if self.starting_up:
            entry["message"] = super().format(record)
        elif record.exc_info and (error := record.exc_info[1]):
            # Its type and place only: an exception's message can quote an answer.
            entry["exception"] = type(error).__name__
            entry["traceback"] = [
                f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(entry | getattr(record, "fields", {}))


def log_failure(error: Exception, request_id: str) -> None:
    """Without the error's message, since a mounted app logs through its host's formatter."""
    kind = type(error).__name__
    redacted = Exception(f"{kind} in request {request_id}").with_traceback(error.__traceback__)
    logger.error("Request failed", exc_info=redacted, extra={"fields": {"request_id": request_id, "exception": kind}})


CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"weighpoint": {"level": "INFO"}, "uvicorn.error": {"level": "ERROR"}},
}
