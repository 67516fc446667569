"""Fetching from archives' servers: one request at a time, with pauses, retries and limits."""

import io
import time
from collections import Counter
from collections.abc import Callable
from typing import IO, Any

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt

from chartadate.formats import limits
from chartadate.formats.records import FormatError
from chartadate.sources.addresses import PublicTransport

PAUSE_SECONDS = 0.1
RETRY_SECONDS = (0.5, 2, 6)
LONGEST_WAIT_SECONDS = 120
LONGEST_DOWNLOAD_SECONDS = 3600
FAILURES_BEFORE_GIVING_UP = 3
BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
HEADERS = {"User-Agent": "chartadate (imports charters for dating)", "Accept-Encoding": "gzip"}


class FetchError(FormatError):
    """`retry_after` is None unless the failure may pass. Without an answer, `status` is 0."""

    def __init__(self, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class GivenUpError(FormatError):
    """A server has failed so often in a row that it is left in peace."""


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
        retrying = Retrying(
            retry=retry_if_exception(_is_worth_waiting_for),
            wait=_seconds_to_wait,
            stop=stop_after_attempt(len(RETRY_SECONDS) + 1),
            reraise=True,
        )
        try:
            retrying(self._attempt, url, file, limit, final, on_bytes)
        except FetchError as error:
            # A 500 is often about one file, and the rest of the server is well.
            self._failures[url.netloc] += error.retry_after is not None and error.status != 500
            raise
        self._failures[url.netloc] = 0

    def _attempt(
        self,
        url: httpx.URL,
        file: IO[bytes],
        limit: int,
        final: tuple[int, ...],
        on_bytes: Callable[[int], None],
    ) -> None:
        address = str(url)
        file.seek(0)
        file.truncate()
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
                raise FetchError(f"{address} could not be reached ({cause}).", 0, 0) from error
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
    status, asked = response.status_code, response.headers.get("Retry-After", "")
    phrase = httpx.codes.get_reason_phrase(status).lower() or "an error"
    busy = status in BUSY_STATUSES and status not in final
    seconds = float(asked) if asked.isdecimal() else 0
    raise FetchError(f"{address} answered {status} ({phrase}).", status, seconds if busy else None)


def _is_worth_waiting_for(error: BaseException) -> bool:
    seconds = error.retry_after if isinstance(error, FetchError) else None
    return seconds is not None and seconds <= LONGEST_WAIT_SECONDS


def _seconds_to_wait(state: Any) -> float:
    return max((*RETRY_SECONDS, 0)[state.attempt_number - 1], state.outcome.exception().retry_after)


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
