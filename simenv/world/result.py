"""What a tool call gives back."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from simenv.record.spans import ToolSpan


class ToolError(Exception):
    """A service's refusal. It goes to the agent; any other exception in a tool is a bug in the domain.

    `body` replaces the standard error body, for a fake that must match a real API.
    """

    def __init__(self, code: str, message: str, status: int = 400, body: Any = None) -> None:
        super().__init__(message)
        self.code, self.message, self.status, self.body = code, message, status, body


@dataclass(kw_only=True, slots=True)
class Result:
    status: int = 200
    data: Any = None
    """The reply as JSON values. For an error it is None, unless the service sent a body of its own."""
    code: str | None = None
    """The error's short name, such as not_found or timeout."""
    error: str | None = None
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.code is None

    @property
    def transport(self) -> Literal["timeout", "disconnect"] | None:
        """Set where a network client would get an exception rather than a response."""
        if self.code == "timeout" and self.status == 504:
            return "timeout"
        return "disconnect" if self.code == "disconnect" and self.status == 502 else None

    @property
    def retry_after(self) -> int | None:
        return int(self.headers["Retry-After"]) if "Retry-After" in self.headers else None

    @property
    def text(self) -> str:
        """The response body, which is also what to hand to a model."""
        if self.code == "malformed_reply":
            return str(self.data)
        if self.ok or self.data is not None:
            return json.dumps(self.data, ensure_ascii=False)
        return json.dumps({"error": {"code": self.code, "message": self.error}}, ensure_ascii=False)

    @classmethod
    def of(cls, span: ToolSpan) -> "Result":
        """What the agent got from a recorded call, headers apart."""
        return cls(status=span.status, data=span.data, code=span.code, error=span.error)
