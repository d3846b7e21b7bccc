"""The exceptions that the client raises."""

import json
from typing import Any


class BiotopeError(Exception):
    """The base of all of them."""


class Refusal(BiotopeError):
    """The server's reason for not doing something. Its `detail` says what to change, and its `code` never changes."""

    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(status, body)
        problem = _read_problem(body)
        self.status = status
        self.code: str | None = problem.get("code")
        self.detail: str = problem.get("detail", f"The answer has the status {status}, and is not biotope's.")
        self.line: int | None = problem.get("line")
        self.retry_after: float | None = problem.get("retry_after")

    def __str__(self) -> str:
        return self.detail if self.line is None else f"line {self.line}: {self.detail}"


class Unreachable(BiotopeError):
    """A connection that could not be made, or that ended too soon."""


class JobFailed(BiotopeError):
    """A job that could not be played to its end."""


def _read_problem(body: bytes) -> dict[str, Any]:
    """Reads a refusal's fields. A proxy's error page has none."""
    try:
        problem = json.loads(body)
    except ValueError:
        return {}
    return problem if isinstance(problem, dict) else {}
