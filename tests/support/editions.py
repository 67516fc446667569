"""Small invented TEI files."""

from tests.support.catalogues import held, take, write_files

DEED = "Ego Odo dedi monachis pratum meum."


def tei(body, sources="", profile="", title="", numbers=""):
    text = body if body.startswith(("<group", "<front")) else f"<body>{body}</body>"
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <titleStmt><title>{title}</title></titleStmt>
        <publicationStmt>{numbers}<date when="2019">2019</date></publicationStmt>
        <sourceDesc>{sources}</sourceDesc></fileDesc>
        <profileDesc>{profile}</profileDesc></teiHeader><text>{text}</text></TEI>"""


def div(kind, text=DEED, language=""):
    marks = f' type="{kind}"' * bool(kind) + f' xml:lang="{language}"' * bool(language)
    return f"<div{marks}>{text if text.startswith('<') else f'<p>{text}</p>'}</div>"


def imported(collection, files, content, **options):
    report = take(collection, write_files(files, {"x.xml": content}) / "x.xml", **options)
    return held(collection), report
