"""Fetching from archives' servers: one request at a time, with pauses, retries and limits."""

import io
import time
from collections import Counter
from collections.abc import Callable
from typing import IO

import httpx

from chartadate.formats import limits
from chartadate.formats.addresses import PublicTransport
from chartadate.formats.records import FormatError

PAUSE_SECONDS = 0.1
RETRY_SECONDS = (0.5, 2, 6)
LONGEST_WAIT_SECONDS = 120
LONGEST_DOWNLOAD_SECONDS = 3600
FAILURES_BEFORE_GIVING_UP = 3
BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
HEADERS = {"User-Agent": "chartadate (imports charters for dating)", "Accept-Encoding": "gzip"}


class StatusError(FormatError):
    def __init__(self, address: str, status: int) -> None:
        phrase = httpx.codes.get_reason_phrase(status).lower() or "an error"
        super().__init__(f"{address} answered {status} ({phrase}).")
        self.status = status


class GivenUpError(FormatError):
    """A server has failed so often in a row that it is left in peace."""


class _TryAgainError(Exception):
    def __init__(self, error: FormatError, seconds: float = 0) -> None:
        self.error, self.seconds = error, seconds


class Downloader:
    def __init__(self, *, public_only: bool) -> None:
        self._client = httpx.Client(
            transport=PublicTransport() if public_only else None,
            headers=HEADERS,
            timeout=httpx.Timeout(60, connect=10),
        )
        self._failures: Counter[bytes] = Counter()
        self._free_at = 0.0

    def close(self) -> None:
        self._client.close()

    def read(self, address: str, limit: int, *, final: tuple[int, ...] = ()) -> bytes:
        file = io.BytesIO()
        self.save(address, file, limit, final=final)
        return file.getvalue()

    def save(
        self,
        address: str,
        file: IO[bytes],
        limit: int,
        *,
        final: tuple[int, ...] = (),
        on_bytes: Callable[[int], None] = lambda count: None,
    ) -> None:
        """Download into `file`. The statuses in `final` are answers, not passing failures."""
        url = _web_url(address)
        if self._failures[url.netloc] >= FAILURES_BEFORE_GIVING_UP:
            raise GivenUpError(f"{url.host} is not answering. Try again later.")
        for wait in (*RETRY_SECONDS, None):
            file.seek(0)
            file.truncate()
            try:
                self._attempt(url, file, limit, final, on_bytes)
                self._failures[url.netloc] = 0
                return
            except _TryAgainError as again:
                if wait is None or again.seconds > LONGEST_WAIT_SECONDS:
                    # A 500 is often about one file, and the rest of the server is well.
                    self._failures[url.netloc] += getattr(again.error, "status", 0) != 500
                    raise again.error from again
                time.sleep(max(wait, again.seconds))

    def _attempt(
        self,
        url: httpx.URL,
        file: IO[bytes],
        limit: int,
        final: tuple[int, ...],
        on_bytes: Callable[[int], None],
    ) -> None:
        address = str(url)
        for _ in range(limits.REDIRECTS + 1):
            time.sleep(max(0, self._free_at - time.monotonic()))
            try:
                with self._client.stream("GET", url) as response:
                    if response.next_request:
                        url = _web_url(str(response.next_request.url))
                        continue
                    _check_status(address, response, final)
                    _copy(address, response, file, limit, on_bytes)
                    return
            except (httpx.InvalidURL, UnicodeError) as error:
                raise FormatError(f"{address} does not lead to a web address.") from error
            except httpx.HTTPError as error:
                cause = str(error) or "no answer in time"
                raise _TryAgainError(
                    FormatError(f"{address} could not be reached ({cause}).")
                ) from error
            finally:
                self._free_at = time.monotonic() + PAUSE_SECONDS
        raise FormatError(f"{address} redirects more than {limits.REDIRECTS} times.")


def _web_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise FormatError(
        f"'{address[:200]}' is not a web address that starts with https:// or http://."
    )


def _check_status(address: str, response: httpx.Response, final: tuple[int, ...]) -> None:
    if response.is_success:
        return
    error = StatusError(address, response.status_code)
    if error.status not in BUSY_STATUSES or error.status in final:
        raise error
    asked = response.headers.get("Retry-After", "")
    raise _TryAgainError(error, float(asked) if asked.isdecimal() else 0)


def _copy(
    address: str,
    response: httpx.Response,
    file: IO[bytes],
    limit: int,
    on_bytes: Callable[[int], None],
) -> None:
    too_large = FormatError(f"{address} is larger than the limit of {limits.megabytes(limit)}.")
    stated = response.headers.get("Content-Length", "")
    if stated.isdecimal() and float(stated) > limit:
        raise too_large
    # Packed twice, a few bytes could unpack to any size before they are counted.
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
        raise FormatError(f"{address} is compressed in a way that was not asked for.")
    deadline = time.monotonic() + LONGEST_DOWNLOAD_SECONDS
    for chunk in response.iter_bytes():
        if file.tell() + len(chunk) > limit:
            raise too_large
        if time.monotonic() > deadline:
            raise FormatError(f"{address} took more than an hour to download.")
        file.write(chunk)
        on_bytes(file.tell())
