import gzip
import socket
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.access.roles import OPERATOR
from chartadate.formats import iiif, limits
from chartadate.formats.records import FormatError
from chartadate.sources import addresses, downloads
from chartadate.sources.addresses import is_public
from chartadate.workflows.importing.imports import import_job, photograph_counts
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.web_images import fetch_photographs
from tests.support.archive_server import Archive
from tests.support.catalogues import held, import_upload, left_out, page_bytes, take, write_files


def typed_in_portal(collection, address):
    return ImportReport.from_json(import_job(collection, OPERATOR, address=address))


def page_counts(collection):
    return [len(charter["pages"]) for charter in held(collection).values()]


def test_a_manifest_is_a_charter(collection, archive, run):
    details = {"Date": "1318-21", "Language": "Latin", "Seal": "<p>green &amp; whole</p>"}
    metadata = [{"label": {"en": [k]}, "value": {"none": [v]}} for k, v in details.items()]
    address = archive.add_manifest("a", 2, metadata=metadata, navDate="1318-01-01T00:00:00Z")
    assert run("import", address).exit_code == 0
    charter = held(collection)[address]
    assert (charter["years"], charter["language"]) == ((1318, 1321), "Latin")
    assert charter["metadata"] == {"Seal": "green & whole"}
    assert [page[0] for page in charter["pages"]] == ["Page 1", "Page 2"]
    archive.requests.clear()
    assert "1 unchanged" in run("import", address).output
    assert archive.requests == ["/a/manifest"]


def test_collections_of_both_versions_with_pages_a_loop_and_a_dead_link(collection, archive):
    def link(path):
        return {"@id": archive.address + path}

    archive.add_manifest("a")
    archive.add_manifest("b")
    archive.files["/top"] = {"type": "Collection", "items": [link("/old"), link("/a/manifest")]}
    archive.files["/old"] = {"@type": "sc:Collection", "first": link("/old/1")}
    archive.files["/old/1"] = {
        "@type": "sc:Collection",
        "collections": [link("/top")],
        "manifests": [link("/gone"), link("/b/manifest")],
    }
    report = take(collection, f"{archive.address}/top")
    assert report.added == 2
    [message] = left_out(report)
    assert "/gone answered 404" in message


def test_a_busy_server_is_waited_for(collection, archive, monkeypatch):
    waits = []
    monkeypatch.setattr(downloads.time, "sleep", waits.append)
    monkeypatch.setattr(downloads, "PAUSE_SECONDS", 5)
    take(collection, archive.add_manifest("a"))
    cut_short = (200, {"Content-Length": 99_999}, b"abc")
    archive.files["/a/0.jpg"] = [
        (429, {"Retry-After": 7}, b""),
        (503, {}, b""),
        cut_short,
        page_bytes(),
    ]
    assert fetch_photographs(collection, OPERATOR).problems == []
    assert page_counts(collection) == [1]
    assert 7 in waits
    assert sum(0 < wait <= 5 for wait in waits) == 3


@pytest.fixture
def waits(monkeypatch):
    """The seconds slept, of which none really pass."""
    slept = []
    monkeypatch.setattr(downloads.time, "sleep", slept.append)
    monkeypatch.setattr(downloads, "_resting_until", {})
    return slept


@pytest.mark.parametrize("status", [429, 503, 403])
@pytest.mark.parametrize(
    "form",
    [
        lambda: "30",
        lambda: formatdate(time.time() + 30, usegmt=True),
        lambda: time.strftime("%A, %d-%b-%y %H:%M:%S GMT", time.gmtime(time.time() + 30)),
        lambda: time.asctime(time.gmtime(time.time() + 30)),
    ],
)
def test_retry_after_in_each_form(collection, archive, waits, status, form):
    address = archive.add_manifest("a")
    busy = (status, {"Retry-After": form()}, b"")
    archive.files["/a/manifest"] = [busy, archive.files["/a/manifest"]]
    assert take(collection, address).added == 1
    assert 20 < max(waits) <= 30


@pytest.mark.parametrize("asked", ["soon", "-5", "Sun, 06 Nov 1994 08:49:37 GMT", "²"])
def test_a_senseless_retry_after_is_passed_over(collection, archive, waits, asked):
    archive.files["/x"] = (503, {"Retry-After": asked}, b"")
    assert "answered 503" in left_out(take(collection, f"{archive.address}/x"))[0]
    assert max(waits) == 0


def test_the_last_retry_after_holds_for_the_next_address(collection, archive, waits):
    archive.files["/x"] = [(429, {}, b"")] * 3 + [(429, {"Retry-After": 30}, b"")]
    take(collection, f"{archive.address}/x")
    with Archive() as other:
        take(collection, other.add_manifest("b"))
    assert max(waits) == 0
    assert take(collection, archive.add_manifest("a")).added == 1
    assert max(waits) > 20


@pytest.mark.parametrize("asked", ["3600", "9" * 400, "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_rest_leaves_the_photographs_listed(collection, archive, files, waits, asked):
    rows = "".join(f"C{n},{archive.address}/{n}.jpg\n" for n in range(5))
    take(collection, write_files(files, {"c.csv": f"id,image\n{rows}"}))
    archive.otherwise = (429, {"Retry-After": asked}, b"")
    for _ in range(2):
        [message] = left_out(fetch_photographs(collection, OPERATOR))
        assert "left alone until" in message
    assert (len(archive.requests), photograph_counts(collection)["wanted"]) == (1, 5)


def test_a_failed_download_resumes_where_it_stopped(collection, archive, run):
    address = archive.add_manifest("a", 3)
    page = archive.files.pop("/a/1.jpg")
    result = run("import", address)
    assert result.exit_code == 1
    assert "/a/1.jpg answered 404" in result.output
    archive.files["/a/1.jpg"] = page
    archive.requests.clear()
    assert run("import", address).exit_code == 0
    assert (archive.requests, page_counts(collection)) == (["/a/manifest", "/a/1.jpg"], [3])


def test_a_server_that_is_down_is_left_in_peace(collection, archive, files):
    rows = "".join(f"C{n},{archive.address}/{n}.jpg\n" for n in range(20))
    take(collection, write_files(files, {"c.csv": f"id,image\n{rows}"}))
    archive.otherwise = (503, {}, b"")
    assert "not answering" in left_out(fetch_photographs(collection, OPERATOR))[-1]
    assert (len(archive.requests), photograph_counts(collection)["wanted"]) == (12, 17)


def test_downloads_past_their_limits_are_refused(collection, archive, monkeypatch):
    monkeypatch.setattr(limits, "CATALOGUE_BYTES", 1_000_000)
    packed = gzip.compress(b" " * 2_000_000)
    for answer, cause in [
        (b" " * 2_000_000, "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, packed), "larger than the limit"),
        ((200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(packed)), "compressed"),
        ((302, {"Location": "/x"}, b""), "redirects more than"),
        (b"<!DOCTYPE html><html></html>", "web page"),
    ]:
        archive.files["/x"] = answer
        assert cause in left_out(take(collection, f"{archive.address}/x"))[0]


def test_sdhk_texts_first_and_photographs_afterwards(collection, archive, monkeypatch, run):
    archive.act_as_sdhk(monkeypatch)
    assert run("import", "sdhk", "--no-photographs").exit_code == 0
    charters = held(collection)
    assert archive.requests == ["/sdhk.csv"]
    assert (charters["1"]["text"], charters["1"]["place"]) == ("Wj hælsom idher", "Växjö")
    years = [charter["years"] for charter in charters.values()]
    assert years == [(1371, 1371), (1442, None), None, (1420, 1440), None]
    assert [charters[name]["tradition"] for name in "12"] == ["original", "copy"]
    assert run("import", "sdhk").exit_code == 0
    assert page_counts(collection) == [1, 0, 0, 0, 0]
    assert archive.requests.count("/sdhk!2/manifest") == 1
    archive.requests.clear()
    assert run("import", "sdhk").exit_code == 0
    assert archive.requests == ["/sdhk.csv"]


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 192.0.0.192
    224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::a00:1 2002:a00:1::""".split(),
)
def test_these_are_not_public(address):
    assert not is_public(address)


def test_these_are_public():
    assert all(map(is_public, ["11.2.3.4", "2a00::1", "64:ff9b::b02:304"]))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_portal_does_not_reach_private_addresses(collection, archive, host):
    address = archive.add_manifest("a").replace("127.0.0.1", host)
    assert "private network" in left_out(typed_in_portal(collection, address))[0]
    assert archive.requests == []


def test_nor_does_it_for_the_addresses_in_an_upload(collection, archive):
    members = f'{{"type": "Collection", "items": [{{"id": "{archive.add_manifest("a")}"}}]}}'
    report = import_upload(
        collection, {"c.json": members, "c.csv": f"id,image\nA,{archive.address}/a/0.jpg"}
    )
    assert "private network" in left_out(report)[0]
    assert "private network" in left_out(fetch_photographs(collection, OPERATOR))[0]
    assert archive.requests == []


def test_the_portal_reads_no_local_file_by_address(collection, files):
    path = write_files(files, {"c.csv": "id,text\nA,a"}) / "c.csv"
    for address in (str(path), path.as_uri(), "http://", "http://127.0.0.1:99999/"):
        assert "not a web address" in left_out(typed_in_portal(collection, address))[0]
    assert held(collection) == {}


def test_a_redirect_is_checked_afresh(collection, archive, files, monkeypatch):
    path = write_files(files, {"c.csv": "id,text\nA,a"}) / "c.csv"
    with Archive() as private:
        for target, cause in [
            (private.add_manifest("a"), "private"),
            (path.as_uri(), "web address"),
        ]:
            verdicts = iter([True, False])  # the first server stands in for a public one
            monkeypatch.setattr(addresses, "is_public", lambda _, v=verdicts: next(v))
            archive.files["/x"] = (302, {"Location": target}, b"")
            assert cause in left_out(typed_in_portal(collection, f"{archive.address}/x"))[0]
    assert (archive.requests, private.requests) == (["/x", "/x"], [])


def test_the_address_that_was_checked_is_the_one_dialled(collection, archive, monkeypatch):
    look_up, asked = socket.getaddrinfo, []

    def name_server(host, *arguments, **options):
        asked.append(host)
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", name_server)
    address = archive.add_manifest("a").replace("127.0.0.1", "archive.invalid")
    assert "private network" in left_out(typed_in_portal(collection, address))[0]
    monkeypatch.setattr(addresses, "is_public", lambda _: True)
    asked.clear()
    assert typed_in_portal(collection, address).added == 1
    assert asked == ["archive.invalid", "127.0.0.1"]


KEYS = """id type items body source selector region rotation service profile width height label
    value metadata sequences canvases images resource navDate annotations first @value""".split()
WORDS = st.sampled_from(["Image", "Manifest", "level1", "pct:1,2,3,4", "1300", "", "\ud800"])
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@given(ANY_JSON, st.sampled_from(KEYS), ANY_JSON)
def test_a_manifest_of_any_shape_is_read_or_refused(body, key, value):
    canvas = {"items": [{"items": [{"body": [body, {"id": "a"}]}]}]}
    manifest = {key: value, "type": "Manifest", "items": [{key: value, **canvas}]}
    try:
        record = iiif.read_manifest(manifest, "m.json")
    except FormatError as error:
        assert "no images" in str(error)
    else:
        assert len(record.web_images) >= 1
        assert record.reference.encode()


def test_an_import_fetches_its_own_photographs_and_no_others(collection, archive, run):
    run("import", archive.add_manifest("a"), "--no-photographs")
    run("import", archive.add_manifest("b"))
    assert page_counts(collection) == [0, 1]
