"""Fetching from archives' servers: one request at a time, with pauses, retries and limits."""

import io
import re
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import IO, Any

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt

from chartadate.formats import limits
from chartadate.formats.records import FormatError
from chartadate.sources.addresses import PublicTransport

PAUSE_SECONDS = 0.1
RETRY_SECONDS = (0.5, 2, 6)
LONGEST_WAIT_SECONDS = 120
LONGEST_REST_SECONDS = 86_400  # after a day, a server may be asked whether it still means it
LONGEST_DOWNLOAD_SECONDS = 3600
FAILURES_BEFORE_GIVING_UP = 3
BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
HEADERS = {"User-Agent": "chartadate (imports charters for dating)", "Accept-Encoding": "gzip"}

# Until when each host has asked to be left alone. That holds for every import in this process.
_resting_until: dict[bytes, float] = {}


class FetchError(FormatError):
    """`retry_after` is None unless the failure may pass. Without an answer, `status` is 0."""

    def __init__(self, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class GivenUpError(FormatError):
    """A server is left in peace: it has failed often in a row, or has asked for a long rest."""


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

    def skip_pause(self) -> None:
        """For a request that belongs with the one before, as a picture does with its info.json."""
        self._free_at = 0.0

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
            _let_rest(url)
            try:
                with self._client.stream("GET", url) as response:
                    asked = _note_rest(url, response)
                    if response.next_request:
                        url = _web_url(str(response.next_request.url))
                        continue
                    _check_status(address, response, final, asked)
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


def _note_rest(url: httpx.URL, response: httpx.Response) -> float:
    """The seconds that Retry-After asks for, as a number or as a date (RFC 9110, 10.2.3)."""
    asked = response.headers.get("Retry-After", "").strip()
    if response.is_success or not asked:
        return 0
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        seconds = float(asked)
    else:
        # The server's own clock counts, for ours may differ.
        now = _moment(response.headers.get("Date", "")) or time.time()
        seconds = (_moment(asked) or now) - now
    seconds = max(0, min(seconds, LONGEST_REST_SECONDS))
    _resting_until[url.netloc] = time.time() + seconds
    if seconds > LONGEST_WAIT_SECONDS:
        _let_rest(url)
    return seconds


def _moment(date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _let_rest(url: httpx.URL) -> None:
    until = _resting_until.get(url.netloc, 0)
    if (seconds := until - time.time()) > LONGEST_WAIT_SECONDS:
        end = datetime.fromtimestamp(until + 59, UTC).astimezone()
        raise GivenUpError(
            f"{url.host} asks to be left alone until {end:%H:%M %Z}. Try again then."
        )
    if seconds > 0:
        time.sleep(seconds)
        _resting_until.pop(url.netloc, None)


def _check_status(
    address: str, response: httpx.Response, final: tuple[int, ...], asked: float
) -> None:
    if response.is_success:
        return
    status = response.status_code
    phrase = httpx.codes.get_reason_phrase(status).lower() or "an error"
    busy = asked > 0 or (status in BUSY_STATUSES and status not in final)
    raise FetchError(f"{address} answered {status} ({phrase}).", status, asked if busy else None)


def _is_worth_waiting_for(error: BaseException) -> bool:
    return isinstance(error, FetchError) and error.retry_after is not None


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
