import random

import pytest
from lxml import etree

from chartadate.formats.xml.markup import running_text


def text_of(markup):
    return running_text(etree.fromstring(f"<p>{markup}</p>"))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<w>Ego</w><w>Odo</w><pc>,</pc><w>dedi</w>", "Ego Odo, dedi"),
        ("<w>\n <c>c</c>e\n <g>s</g>\n <g>s</g>i\n</w>\n<w>ei</w>", "cessi ei"),
        ('<w part="I">con</w>\n<lb/>\n<w part="F">cessi</w>', "concessi"),
        ('<w>filio</w>\n<w join="left">que</w><w join="right">l</w> <w>i</w>', "filioque li"),
        ("<w>con-<lb/>cessi</w>", "concessi"),
        ("d<choice><am>~</am><ex>omi</ex></choice>ni", "domini"),
        ("omnib<am>;</am><ex>us</ex> <abbr>e<am>÷</am></abbr>", "omnibus e÷"),
        ("<expan>d<am>~</am><ex>e</ex>i</expan>", "dei"),
        ("in<hi>\n <choice>\n<abbr>ꝑ</abbr>\n<expan>per</expan></choice>\n</hi>io", "inperio"),
        ("<restore><del>non</del></restore> <del>semper</del> do", "non do"),
        ("ter<subst>\n <del>a</del>\n <add>r</add>\n</subst>am", "terram"),
        ("ter<del>a</del>\n<add>r</add>am", "terram"),
        ('do <app loc="1"><lem>do</lem><rdg>dono</rdg></app>ei', "do ei"),
        ('con<lb rend="hyphen"/>cessi\n<lb/>ei', "concessi\nei"),
        ('mo- <pb break="no"/><cb/>\n<lb break="no"/> -nachis', "monachis"),
        *(
            (f'con{sign}\n<lb break="no"/>cessi', "concessi")
            for sign in ["", *"-=¬\u00ad\u2010⸗", "<pc>-</pc>", " -"]
        ),
    ],
)
def test_words_are_neither_split_nor_run_together(markup, text):
    assert text_of(markup) == text


def test_indenting_tagged_words_changes_nothing():
    chance = random.Random(0)
    shapes = ["{}", "<g>{}</g>", "<choice><abbr>~</abbr><expan>{}</expan></choice>", "<hi>{}</hi>"]
    for _ in range(50):
        words = chance.sample("ego odo dedi monachis pratum meum in perpetuum".split(), 5)
        tagged = ("".join(chance.choice(shapes).format(c) for c in word) for word in words)
        root = etree.fromstring(f"<p>{''.join(f'<w>{word}</w>' for word in tagged)}</p>")
        etree.indent(root)
        assert running_text(root) == " ".join(words)
