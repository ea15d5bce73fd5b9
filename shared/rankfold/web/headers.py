"""The headers that keep a page to its own host."""

import re
from collections.abc import Mapping

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


def content_policy(*, scripts: str = "'none'", framed_by: str = "'none'") -> str:
    """No inline script or style, and nothing from another host."""
    return (
        f"default-src 'none'; style-src 'self'; img-src 'self'; script-src {scripts}; connect-src 'self'; "
        f"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors {framed_by}"
    )


def accepts_gzip(request: Request) -> bool:
    return bool(_GZIP.search(request.headers.get("accept-encoding", "")))


class SecurityHeaders:
    """ASGI middleware. A header that a response sets itself is left as it is."""

    def __init__(self, app: ASGIApp, headers: Mapping[str, str] | None = None) -> None:
        chosen = {
            "content-security-policy": content_policy(),
            "x-content-type-options": "nosniff",
            "referrer-policy": "same-origin",
        }
        chosen |= {name.lower(): value for name, value in (headers or {}).items()}
        self._app, self._headers = app, [(name.encode(), value.encode()) for name, value in chosen.items()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]}
                message["headers"] = [*message["headers"], *(h for h in self._headers if h[0] not in own)]
            await send(message)

        await self._app(scope, receive, send_with_headers)
