"""The way to one server. Only this knows the key, and it shows it to nobody else."""

import json
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import urllib3
from websockets.exceptions import InvalidHandshake, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from .errors import Refusal, Unreachable

CONNECT_SECONDS = 10
# As many threads keep a connection each.
KEPT_CONNECTIONS = 16


class Connection:
    """Kept HTTP connections to a server, and its sockets."""

    def __init__(self, url: str, key: str | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or parts.username:
            raise ValueError("Give the server's address, as in http://127.0.0.1:8080, or a link that it has made.")
        # A link has its key in the fragment, which must not stay in an address that is shown.
        self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
        key = dict(parse_qsl(parts.fragment)).get("key") if key is None else key
        self._headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
        # Nothing is sent twice, since a step would then be played twice. And a step may take any time.
        timeout = urllib3.Timeout(connect=CONNECT_SECONDS, read=None)
        self._pool = urllib3.PoolManager(retries=False, timeout=timeout, maxsize=KEPT_CONNECTIONS)

    def send(self, method: str, path: str, body: bytes | None = None, **query: Any) -> urllib3.BaseHTTPResponse:
        """Sends a request, and raises its refusal if there is one."""
        try:
            response = self._pool.urlopen(method, self._address(path, query), body=body, headers=self._headers)
        except urllib3.exceptions.HTTPError as error:
            raise Unreachable(f"{self.url} does not answer: {error}") from error
        if response.status >= 300:
            raise Refusal(response.status, response.data)
        return response

    def call(self, method: str, path: str, /, **fields: Any) -> Any:
        """Sends the fields that are not None as JSON, and returns the answer's JSON."""
        body = to_json(_given(fields)) if fields else None
        return json.loads(self.send(method, path, body).data or "null")

    def socket(self, path: str, **query: Any) -> ClientConnection:
        """Opens a socket. It reads only a frame ahead, so that the server skips ticks for a slow reader."""
        address = "ws" + self._address(path, query).removeprefix("http")
        try:
            return connect(address, additional_headers=self._headers, proxy=None, open_timeout=CONNECT_SECONDS,
                           close_timeout=1, ping_interval=None, max_size=None, max_queue=1)
        except InvalidStatus as error:
            raise Refusal(error.response.status_code, bytes(error.response.body)) from None
        except (OSError, InvalidHandshake) as error:
            raise Unreachable(f"{self.url} does not answer: {error}") from error

    def close(self) -> None:
        self._pool.clear()

    def _address(self, path: str, query: dict[str, Any]) -> str:
        given = _given(query)
        return f"{self.url}{path}?{urlencode(given)}" if given else self.url + path


def to_json(value: object) -> bytes:
    """Encodes a value that may hold NumPy's numbers and arrays, or ranges."""
    return json.dumps(value, default=_plain, allow_nan=False).encode()


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
