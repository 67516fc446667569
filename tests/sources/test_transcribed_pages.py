import pytest

from tests.support.catalogues import held, page_bytes, take, write_files


def page(text, metadata=""):
    line = f"<TextLine><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"
    region = f"<TextRegion>{line}</TextRegion>"
    return f"<PcGts><Metadata>{metadata}</Metadata><Page>{region}</Page></PcGts>"


def of_transkribus(number):
    return f'<TranskribusMetadata docId="{number}"/>'


def of_escriptorium(day):
    return f"<Creator>escriptorium</Creator><Created>2024-02-{day}T17:57:01+00:00</Created>"


def mets(*names, about=""):
    files = "".join(f'<file><FLocat x:href="{name}"/></file>' for name in names)
    return f'<mets xmlns:x="http://www.w3.org/1999/xlink">{about}<fileSec>{files}</fileSec></mets>'


def groups(collection):
    return {name: charter["group"] for name, charter in held(collection).items()}


@pytest.mark.parametrize(
    "stems", [("0001_recto", "0002_verso"), ("0001_Urkunde", "0002_Siegel"), ("0001_Vorderseite",)]
)
def test_each_transkribus_document_is_a_group_and_its_pages_names_are_not_ids(
    collection, files, stems
):
    for number, title in ((7, "Odo"), (8, "Hugo")):
        entries = {"mets.xml": "<mets/>", "metadata.xml": "<trpDocMetadata/>"}
        for stem in stems:
            entries[f"page/{stem}.xml"] = page(f"{title} {stem}", of_transkribus(number))
            entries[f"{stem}.jpg"] = page_bytes(title + stem)
        write_files(files / title, entries)
    assert take(collection, files).problems == []
    assert groups(collection) == {
        f"{title}/{stem}": f"Transkribus {number}"
        for number, title in ((7, "Odo"), (8, "Hugo"))
        for stem in stems
    }
    assert take(collection, files / "Odo", files / "Hugo").unchanged == 2 * len(stems)


TRANSKRIBUS = mets("alto/a.xml", "b.jpg", about="<trpDocMetadata><docId>7</docId></trpDocMetadata>")


@pytest.mark.parametrize(
    ("folder", "names", "metadata", "listing", "group"),
    [
        ("d", ["alto/a", "alto/b"], "", TRANSKRIBUS, "Transkribus 7"),
        ("d", ["a a", "b"], "", mets("a%20a.xml", "b.xml"), "d"),
        ("export_doc12_odo_alto_202401021200", ["a", "b"], "", "", "eScriptorium 12 odo"),
        ("d", ["page/0001", "page/0002"], of_transkribus(-1), "", "d"),
        ("d", ["1", "2"], of_escriptorium(10), "", "d (2024-02-10)"),
        ("d", ["Odo_r", "Odo_v"], "", "", "d/odo"),
        # Unrelated charters:
        ("d", ["Odo", "Hugo"], of_escriptorium(10), "", ""),
        ("d", ["page/Odo", "page/Hugo"], of_transkribus(-1), "", ""),
        ("d", ["001", "002"], "", "", ""),
        ("d", ["1_r", "2_r"], "", "", ""),
        ("d", ["Odo", "Hugo"], "", mets("Petrus.xml"), ""),
        ("d", ["Odo", "Hugo"], "", "<mets", ""),
    ],
)
def test_pages_are_a_group_only_where_something_shows_them_to_be_one_document(
    collection, files, folder, names, metadata, listing, group
):
    entries = {f"{name}.xml": page(name, metadata) for name in names}
    take(collection, write_files(files / folder, entries | {"METS.xml": listing or "<mets/>"}))
    assert list(groups(collection).values()) == [group, group]


def test_telling_names_stay_ids_and_a_catalogues_group_prevails(collection, files):
    take(collection, write_files(files / "d", {"page/Odo.xml": page("Ego Odo")}))
    write_files(files / "d", {"page/Odo.xml": page("Ego Odo", of_transkribus(7))})
    take(collection, files)
    assert groups(collection) == {"Odo": "Transkribus 7"}
    take(collection, write_files(files, {"c.csv": "id,group\nOdo,cartulary"}))
    assert take(collection, files / "d").unchanged == 1
    assert groups(collection) == {"Odo": "cartulary"}


def test_an_id_is_kept_when_another_document_brings_the_same_name(collection, files):
    for number in (7, 8):
        xml = page(f"Text {number}", of_transkribus(number))
        take(collection, write_files(files, {f"d{number}/page/0001_Urkunde.xml": xml}))
    assert set(held(collection)) == {"0001_Urkunde", "d8/0001_Urkunde"}


def test_a_document_exported_again_corrects_its_pages(collection, files):
    for day, name in ((1, "Oddo"), (2, "Odo")):
        xml = page(f"Ego {name} dedi monachis pratum meum")
        folder = files / f"export_doc12_deeds_pagexml_2024010{day}1200"
        take(collection, write_files(folder, {"H 2404.xml": xml}))
    [(name, charter)] = held(collection).items()
    assert (name, charter["text"]) == ("H 2404", "Ego Odo dedi monachis pratum meum")


def test_an_untranscribed_verso_joins_its_transcribed_recto(collection, files):
    take(collection, write_files(files, {"A_r.xml": page("Ego"), "A_r.jpg": page_bytes(1)}))
    assert take(collection, write_files(files, {"A_v.jpg": page_bytes(2)})).problems == []
    [charter] = held(collection).values()
    assert [name for name, _, _ in charter["pages"]] == ["A_r.jpg", "A_v.jpg"]
