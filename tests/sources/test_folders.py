import io
import os
import zipfile
from pathlib import Path

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats import limits
from chartadate.sources.finder import name_key
from chartadate.workflows.importing.imports import ImportRequest, import_job, preview_import
from tests.support.catalogues import (
    held,
    import_upload,
    left_out,
    notes,
    page_bytes,
    take,
    upload,
    write_files,
)

FOLDER = {
    "Deed A.JPG": page_bytes(1),
    "deed a.txt": "Wj hælsom".encode("cp1252"),
    "box/Gåva.png": page_bytes(2, "PNG"),
    "box/12_r.jpg": page_bytes(3),
    "box/12_v.jpg": page_bytes(4),
    "alone.txt": "Omnibus",
    "README.txt": "About these scans",
    ".hidden.jpg": "x",
    "Thumbs.db": "x",
    "__MACOSX/._Deed A.JPG": "x",
}


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def contents(collection):
    return {k: (c["text"], [page[0] for page in c["pages"]]) for k, c in held(collection).items()}


def test_a_folder_of_images_and_texts(collection, files):
    assert take(collection, write_files(files, FOLDER)).problems == []
    assert contents(collection) == {
        "Deed A": ("Wj hælsom", ["Deed A.JPG"]),
        "Gåva": ("", ["Gåva.png"]),
        "box/12": ("", ["12_r.jpg", "12_v.jpg"]),
        "alone": ("Omnibus", []),
    }


@pytest.mark.parametrize("wrapper", ["", "files/"])
def test_its_zip_and_its_upload_give_the_same_charters(collection, files, tmp_path, wrapper):
    take(collection, write_files(files, FOLDER))
    entries = {wrapper + name: content for name, content in FOLDER.items()}
    write_files(tmp_path, {"all.zip": zipped(entries)})
    for report in (
        take(collection, tmp_path / "all.zip"),
        import_upload(collection, {"all.zip": zipped(entries)}),
        import_upload(collection, entries),
    ):
        assert (report.unchanged, report.charters, report.problems) == (4, 4, [])
    assert list(collection.folder.glob("cache/imports/*")) == []


def test_a_catalogue_takes_the_files_that_it_names_or_that_bear_its_ids(collection, files):
    catalogue = "id,date,image\nA,1300,img/x.jpg\nB,1310,\nC,never,img/z.jpg"
    images = {f"img/{name}.jpg": page_bytes(name) for name in ("x", "B", "z", "spare")}
    take(collection, write_files(files, {"c.csv": catalogue, "img/x.txt": "Sciant", **images}))
    assert contents(collection) == {
        "A": ("Sciant", ["x.jpg"]),
        "B": ("", ["B.jpg"]),
        "spare": ("", ["spare.jpg"]),
    }


def test_one_number_in_two_folders_is_two_charters_in_any_order(collection, files):
    write_files(files, {"box1/001.jpg": page_bytes(1), "box2/001.jpg": page_bytes(2)})
    take(collection, files / "box1")
    assert "'box2/001'" in notes(take(collection, files / "box2"))[0]
    assert take(collection, files, files / "box2").added == 0
    write_files(files, {"box1/001.jpg": page_bytes(3)})
    assert take(collection, files / "box1").left_out == 1  # another box may have the same name
    assert take(collection, files / "box1", replace=True).updated == 1
    assert list(held(collection)) == ["001", "box2/001"]


def test_other_files_in_a_folder_are_noted_and_a_bad_one_stops_nothing(collection, files):
    entries = {"a.jpg": page_bytes(), "b.docx": "x", "c.xml": "<notes/>", "d.xml": "<TEI>"}
    report = take(collection, write_files(files, entries))
    assert (report.added, report.notes, report.left_out) == (1, 2, 1)
    assert "d.xml: The XML is not well-formed" in left_out(report)[0]


@pytest.mark.parametrize("name", ["../out.jpg", "a/../../out.jpg", "..\\out.jpg", "C:/out.jpg"])
def test_a_zips_paths_stay_inside_it(collection, tmp_path, name):
    report = import_upload(collection, {"z.zip": zipped({name: "x", "a.jpg": page_bytes()})})
    assert "leads out of the ZIP" in left_out(report)[0]
    assert (report.added, list(tmp_path.rglob("out.jpg"))) == (1, [])


def test_zips_past_their_limits_are_refused(collection, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_ALLOWANCE_BYTES", 1_000_000)
    for content, cause in [
        (zipped({"a.txt": "a" * 5_000_000}), "would unpack to 5 MB"),
        (zipped({"b.zip": zipped({"a.txt": "a"})}), "ZIP inside a ZIP"),
        (zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"a/" * 60 + "a.txt": "a"}), "folders deep"),
        (zipped({"a.txt": "a"})[:40], "damaged"),
        (zipped({"a.txt": "Omnibus"}, zipfile.ZIP_STORED).replace(b"Omni", b"Omne"), "damaged"),
    ]:
        assert cause in left_out(import_upload(collection, {"z.zip": content}))[0]
    assert held(collection) == {}


def test_an_upload_cannot_name_the_servers_files(collection, files):
    secret = write_files(files, {"secret.jpg": page_bytes(9)}) / "secret.jpg"
    climb = "../" * 30 + secret.as_posix().lstrip("/")
    paths = [
        secret,
        climb,
        climb.replace("/", "%2F"),
        secret.as_uri(),
        "../../../../files/secret.jpg",
    ]
    entries = {
        "c.csv": "id,image\n" + "".join(f"C{n},{path}\n" for n, path in enumerate(paths)),
        "t.xml": f'<TEI><facsimile><graphic url="{secret}"/></facsimile><text>a</text></TEI>',
        "p.xml": f'<PcGts><Page imageFilename="{climb}"/></PcGts>',
    }
    for uploaded in (entries, {"z.zip": zipped(entries)}):
        assert import_upload(collection, uploaded).left_out == len(paths)
    assert list(collection.folder.glob("images/*/*")) == []


def test_an_uploads_own_name_and_token_lead_nowhere_else(collection, files):
    token = upload(collection, {"../../../../files/out.txt": "Omnibus"})
    assert list(files.iterdir()) == []
    assert preview_import(collection, OPERATOR, ImportRequest(upload=token)).report.added == 1
    with pytest.raises(ChartadateError, match="upload them again"):
        import_job(collection, OPERATOR, upload=str(files))


def test_a_preview_gives_the_columns_and_stops_early(collection):
    token = upload(collection, {"c.csv": "Akt,text\n" + "".join(f"{n},a\n" for n in range(3000))})
    preview = preview_import(collection, OPERATOR, ImportRequest(upload=token))
    assert (preview.columns, preview.fields) == (["Akt", "text"], {"text": "text"})
    preview = preview_import(
        collection, OPERATOR, ImportRequest(upload=token, columns={"id": "Akt"})
    )
    assert (preview.complete, preview.report.added, held(collection)) == (False, 2000, {})


def test_numbered_uploads_are_known_again_by_their_scans(collection):
    def page(seed, text):
        xml = f'<alto><Layout><TextBlock><TextLine><String CONTENT="{text}"/></TextLine>'
        return {"1.jpg": page_bytes(seed), "1.xml": f"{xml}</TextBlock></Layout></alto>"}

    for entries in (page(1, "first"), page(2, "second"), page(2, "corrected")):
        import_upload(collection, entries)
    assert [charter["text"] for charter in held(collection).values()] == ["first", "corrected"]
    import_upload(collection, {"2.jpg": page_bytes(3)})
    import_upload(collection, {"2.txt": "added later"})
    assert contents(collection)["2"] == ("added later", ["2.jpg"])


@pytest.fixture
def disk_that_ignores_case(monkeypatch, files):
    """As on macOS: any spelling opens a file, and a listing gives the true one."""
    listdir = os.listdir

    def true_spelling(path):
        if isinstance(path, int) or files not in (path := Path(path)).parents:
            return path
        folder = true_spelling(path.parent)
        names = {name_key(name): name for name in listdir(folder)}
        return folder / names.get(name_key(path.name), path.name)

    for owner, name in ((os, "stat"), (os, "listdir"), (Path, "open")):
        real = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda path, *a, real=real, **k: real(true_spelling(path), *a, **k)
        )


def test_an_image_named_in_another_case_is_no_second_charter(collection, files, request):
    entries = {"c.csv": "id,image\nA,scans/img_7.jpg\nB,SCANS/ga\u030ava.jpg"}
    entries |= {"Scans/IMG_7.JPG": page_bytes(1), "Scans/Gåva.jpg": page_bytes(2)}
    entries |= {
        "p.xml": '<PcGts><Page imageFilename="deed.jpg"/></PcGts>',
        "DEED.JPG": page_bytes(),
    }
    write_files(files, entries)
    request.getfixturevalue("disk_that_ignores_case")
    assert (files / "scans" / "img_7.jpg").is_file()
    assert take(collection, files).problems == []
    assert sorted(held(collection)) == ["A", "B", "files/p"]
