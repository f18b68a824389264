"""What every request must pass, and every answer carries, whatever the route."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 16 << 20
STREAMED = "genesieve.streamed"  # set in the scope by an upload, which has limits of its own

HEADERS = {
    # Plotly writes inline styles, and exports images through data: and blob: addresses.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: set[str]) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY and STREAMED not in scope:
                raise HTTPException(413, "The request is too large: send files to an upload route.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._refusal(scope["method"], Headers(scope=scope)) or self.app
        return await answer(scope, receive_limited, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        if re.sub(r":\d+$", "", host) not in self.hosts:
            detail = "This server does not answer to that host name: add it to GENESIEVE_ALLOWED_HOSTS."
            return JSONResponse({"detail": detail}, 400)
        # Another port of this machine is "same-site", and on a shared machine it may be a stranger's.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        origin = headers.get("origin", f"http://{host}").lower()
        if origin not in (f"http://{host}", f"https://{host}") or (foreign and not followed_link):
            return JSONResponse(
                {"detail": "Requests from other sites are refused: use this one's pages."}, 403
            )
        return None
