import pytest

from tests.support.catalogues import held, left_out, notes, page_bytes, take, write_files


def tei(body, origin="", before=""):
    return f"""{before}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <publicationStmt><date when="2019">2019</date></publicationStmt>
        <sourceDesc><bibl><date>1880</date></bibl>
        <msDesc><history><origin>{origin}</origin></history></msDesc></sourceDesc>
        </fileDesc></teiHeader><text>{body}</text></TEI>"""


def read(collection, files, content, **others):
    report = take(collection, write_files(files, {"x.xml": content, **others}) / "x.xml")
    return held(collection), report


def test_tei_gives_the_scribes_text_and_not_the_editors(collection, files):
    body = """<front><p>Abstract</p></front><body><head>No. 1</head>
        <div type="edition"><p>Ego <persName>Odo
          </persName>, <choice><abbr>dns</abbr><expan>d<ex>omi</ex>n<ex>u</ex>s</expan></choice>
          <app><rdg>dono</rdg><lem>do</lem></app><note>sic</note> ec-<!-- c --><pb break="no"/>
          cle<lb break="no"/>sie <del>non</del><choice><corr>terram</corr><sic>teram</sic></choice>
          <lb/><gap/> in <date when="1100">festo</date>.</p></div>
        <div type="translation"><p>I, Odo</p></div></body>"""
    charters, _ = read(collection, files, tei(body))
    assert charters["x"]["text"] == "Ego Odo, dominus do ecclesie teram\n[...] in festo."
    assert charters["x"]["years"] is None


def test_tei_gives_the_charters_own_date_and_place(collection, files):
    origin = '<origDate notBefore="1301" notAfter="1310-05"/><origPlace>Lund</origPlace>'
    charters, _ = read(collection, files, tei("<body><p>a</p></body>", origin))
    assert (charters["x"]["years"], charters["x"]["place"]) == ((1301, 1310), "Lund")


def test_a_cartulary_gives_a_charter_for_each_text(collection, files):
    texts = "".join(
        f"""<text n="{n}"><front><docDate><date when="{year}"/></docDate></front>
        <body><p>Text {n}</p></body></text>"""
        for n, year in [(7, 1150), (8, 1160)]
    )
    charters, _ = read(
        collection, files, tei(f"<group>{texts}</group>", "<origDate>1300</origDate>")
    )
    found = {name: (charter["date"], charter["text"]) for name, charter in charters.items()}
    assert found == {"x/7": ("1150", "Text 7"), "x/8": ("1160", "Text 8")}


def test_cei_with_several_charters_and_a_downloaded_image(collection, files):
    def charter(number, form, graphic=""):
        return f"""<text type="charter"><body><idno>{number}</idno><chDesc>
            <abstract>Summary</abstract><issued><date value="1246051{number}"/></issued>
            <witnessOrig><traditioForm>{form}</traditioForm>{graphic}</witnessOrig></chDesc>
            <tenor>Omnibus<sup>a</sup> salutem</tenor></body></text>"""

    graphic = '<figure><graphic url="https://archive.invalid/pics/a.jpg"/></figure>'
    both = charter(1, "orig.", graphic) + charter(2, "Kopie")
    content = f"<cei><text><group>{both}</group></text></cei>"
    charters, report = read(collection, files, content, **{"a.jpg": page_bytes()})
    found = [(c["years"], c["text"], c["tradition"], len(c["pages"])) for c in charters.values()]
    assert found == [
        ((1246, 1246), "Omnibus salutem", "original", 1),
        ((1246, 1246), "Omnibus salutem", "copy", 0),
    ]
    assert report.photographs == 0


def test_a_transkribus_export_in_reading_order(collection, files):
    def line(index, text):
        equiv = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
        order = f"readingOrder {{index:{index};}}"
        return f'<TextLine custom="{order}"><Word>{equiv}</Word>{equiv}</TextLine>'

    page = f"""<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
        <Page imageFilename="0001.jpg"><ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="10" regionRef="a"/><RegionRefIndexed index="9" regionRef="b"/>
        </OrderedGroup></ReadingOrder><TextRegion id="a">{line(0, "three")}</TextRegion>
        <TextRegion id="b">{line(1, "two")}{line(0, "one")}
        <TextEquiv><Unicode>one two</Unicode></TextEquiv></TextRegion></Page></PcGts>"""
    entries = {"page/0001.xml": page, "alto/0001.xml": "<alto/>", "0001.jpg": page_bytes()}
    write_files(files / "deed", entries | {"mets.xml": "<mets/>"})
    assert take(collection, files).problems == []
    assert take(collection, files / "deed" / "page" / "0001.xml").unchanged == 1
    [(name, charter)] = held(collection).items()
    assert (name, charter["text"], len(charter["pages"])) == ("deed/0001", "one\ntwo\nthree", 1)


def test_alto_in_reading_order_without_its_image(collection, files):
    alto = """<alto><ReadingOrder><OrderedGroup><ElementRef REF="b"/><ElementRef REF="a"/>
        </OrderedGroup></ReadingOrder><Layout><Page>
        <TextBlock ID="a"><TextLine><String CONTENT="tem"/></TextLine></TextBlock>
        <TextBlock ID="b"><TextLine><String CONTENT="Odo"/><SP/><String CONTENT="salu"/><HYP/>
        </TextLine></TextBlock></Page></Layout></alto>"""
    charters, report = read(collection, files, alto)
    assert charters["x"]["text"] == "Odo salu-\ntem"
    assert "was not found" in notes(report)[0]


def test_a_files_own_entities_are_expanded(collection, files):
    content = tei("<body><p>a &et; b</p></body>", before='<!DOCTYPE TEI [<!ENTITY et "⁊">]>')
    assert read(collection, files, content)[0]["x"]["text"] == "a ⁊ b"


def test_nothing_outside_the_file_is_loaded(collection, files, archive):
    write_files(files, {"secret.md": "secret", "secret.dtd": '<!ENTITY e "secret">'})
    dtd = (files / "secret.dtd").as_uri()
    for doctype in (
        f'[<!ENTITY e SYSTEM "{(files / "secret.md").as_uri()}">]',
        f'[<!ENTITY e SYSTEM "{archive.address}/e">]',
        f'[<!ENTITY % p SYSTEM "{dtd}"> %p;]',
        f'SYSTEM "{dtd}"',
    ):
        content = tei("<body><p>a &e;</p></body>", before=f"<!DOCTYPE TEI {doctype}>")
        charters, report = read(collection, files, content)
        assert (charters, archive.requests) == ({}, [])
        assert "never loaded" in left_out(report)[0]


def test_multiplying_entities_and_deep_nesting_are_refused(collection, files):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    laughs = tei("<p>&e9;</p>", before=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>')
    for content, cause in [(laughs, "expand"), (tei("<p>" * 300 + "</p>" * 300), "256 deep")]:
        charters, report = read(collection, files, content)
        assert charters == {}
        assert cause in left_out(report)[0]


@pytest.mark.parametrize("tag", ["hi", "div"])
def test_nesting_just_within_the_limit_is_read(collection, files, tag):
    content = tei("<body>" + f"<{tag}>" * 250 + "a" + f"</{tag}>" * 250 + "</body>")
    assert read(collection, files, content)[0]["x"]["text"] == "a"
