import pytest

from chartadate.access.roles import OPERATOR
from chartadate.workflows.importing.history import undo_import
from tests.support.catalogues import (
    held,
    import_upload,
    left_out,
    notes,
    page_bytes,
    take,
    write_files,
)

RECTO, VERSO, OTHER = map(page_bytes, range(3))


def pages(collection):
    return {name: [page[0] for page in each["pages"]] for name, each in held(collection).items()}


@pytest.mark.parametrize("later", ["folder", "file", "subfolder"])
@pytest.mark.parametrize("verso_first", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ("12r.jpg", "12v.jpg"),
        ("Deed_recto.jpg", "deed_VERSO.jpg"),
        ("recto.jpg", "verso.jpg"),
    ],
)
def test_a_later_side_joins_the_first_until_that_is_undone(
    collection, files, names, verso_first, later
):
    box = files / "shelf" / "box"
    sides = list(zip(names, (RECTO, VERSO), strict=True))
    first, second = sides[::-1] if verso_first else sides
    write_files(box, dict([first]))
    take(collection, files)
    before = held(collection)
    write_files(box, dict([second]))
    report = take(collection, {"folder": files, "file": box / second[0], "subfolder": box}[later])
    assert (report.added, report.updated, report.problems) == (0, 1, [])
    assert pages(collection) == {name: list(names) for name in before}
    undo_import(collection, OPERATOR)
    assert held(collection) == before
    take(collection, files)
    for source in (files, box, box / names[0], box / names[1]):
        assert take(collection, source).unchanged == 1


@pytest.mark.parametrize("leaf", ["12", "Deed"])
def test_sides_uploaded_one_by_one_join_with_their_texts(collection, leaf):
    verso = {f"{leaf}-verso.jpg": VERSO, f"{leaf}-verso.txt": "De prato"}
    recto = {f"{leaf}_r.jpg": RECTO, f"{leaf}_r.txt": "Ego Odo dedi monachis pratum meum"}
    for entries in (verso, recto, recto, verso):
        assert import_upload(collection, entries).problems == []
    [charter] = held(collection).values()
    assert [page[0] for page in charter["pages"]] == [f"{leaf}_r.jpg", f"{leaf}-verso.jpg"]
    assert charter["text"] == "Ego Odo dedi monachis pratum meum\nDe prato"
    report = import_upload(collection, verso | {f"{leaf}-verso.txt": "De vinea"})
    assert "import both sides together" in notes(report)[0]
    assert list(held(collection).values()) == [charter]


def test_a_verso_does_not_join_another_boxs_recto(collection, files):
    write_files(files, {"a/1_r.jpg": RECTO, "b/1_v.jpg": VERSO, "c/1_r.jpg": OTHER})
    for box in "abc":
        assert take(collection, files / box).added == 1
    assert import_upload(collection, {"1_v.jpg": page_bytes(7)}).added == 1


def test_like_names_in_two_folders_and_one_picture_of_a_back_stay_apart(collection, files):
    entries = {"a/Deed_r.jpg": RECTO, "b/Deed_r.jpg": OTHER, "b/Deed_v.jpg": VERSO}
    entries |= {"c/Deed_r.jpg": page_bytes(5), "c/Deed_v.jpg": VERSO}
    assert take(collection, write_files(files, entries)).added == 3
    assert take(collection, files).unchanged == 3


def test_a_prefix_keeps_a_side_apart(collection, files):
    write_files(files, {"Deed_r.jpg": RECTO, "Deed_v.jpg": VERSO})
    take(collection, files / "Deed_r.jpg")
    take(collection, files / "Deed_v.jpg", prefix="b/")
    assert pages(collection) == {"Deed_r": ["Deed_r.jpg"], "b/Deed_v": ["Deed_v.jpg"]}


def test_a_new_scan_of_one_side_needs_consent_and_keeps_the_other(collection, files):
    take(collection, write_files(files, {"12_r.jpg": RECTO, "12_v.jpg": VERSO}))
    recto, verso = held(collection)["12"]["hashes"]
    write_files(files, {"12_v.jpg": OTHER})
    assert "would replace" in left_out(take(collection, files / "12_v.jpg"))[0]
    assert take(collection, files / "12_v.jpg", replace=True).updated == 1
    [(kept, new)] = [charter["hashes"] for charter in held(collection).values()]
    assert kept == recto and new != verso


@pytest.mark.parametrize("together", [False, True])
def test_a_catalogues_charter_takes_its_sides_as_they_come(collection, files, together):
    write_files(files, {"c.csv": "id,date\n12,1300"})
    take(collection, files)
    for name, content in (("12_r.jpg", RECTO), ("12_v.jpg", VERSO)):
        write_files(files, {name: content})
        take(collection, files if together else files / name)
    assert pages(collection) == {"12": ["12_r.jpg", "12_v.jpg"]}


def test_a_side_that_a_catalogue_leaves_out_is_not_lost_in_silence(collection, files):
    entries = {"c.csv": "id,image\nA,12_r.jpg", "12_r.jpg": RECTO, "12_v.jpg": VERSO}
    assert "12_v.jpg: It was passed over" in notes(take(collection, write_files(files, entries)))[0]
    assert pages(collection) == {"A": ["12_r.jpg"]}
    take(collection, files / "12_v.jpg")
    assert pages(collection) == {"A": ["12_r.jpg", "12_v.jpg"]}
