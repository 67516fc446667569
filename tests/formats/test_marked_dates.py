import pytest

from chartadate.formats.marked_dates import marked_date


@pytest.mark.parametrize(
    ("wording", "marks", "years"),
    [
        ("[1192-1218]", {"when": "1203-12-31"}, "1192–1218"),
        ("1358-59", {"when": "1358-12-31"}, "1358–1359"),
        ("[964-965]", {"when": "0964"}, "964–965"),
        ("before 1400", {"from": "14001231", "to": "14001231"}, "not after 1400"),
        ("Um 1480, Nachträge bis 1530", {"when": "1480-01-01"}, "1470–1490"),
        ("sans date", {"when": "1233-05"}, "1233"),
        ("2 juin 1244. Vidimus de 1290", {"when": "1244-06-02"}, "1244"),
        ("not 1250 but rather a lot later", {"when": "1300"}, "1300"),
        ("on the feast of St Luke", {"when": "1246-10-18"}, "1246"),
        ("1299", {"when": "1300-02-01"}, "1300"),
        ("1250 (v. st.)", {"when": "1251-02-03"}, "1251"),
        ("in Stephen's reign", {"notBefore": "1135", "notAfter": "1154"}, "1135–1154"),
        ("", {"value": "8140128"}, "814"),
        ("", {"value": "99999999"}, "None"),
        ("", {"value": "00010101"}, "None"),
        ("", {"when": "--05-03"}, "None"),
        ("", {"notBefore": "1300"}, "not before 1300"),
        ("", {"when-iso": "1250-01-01/1280-12-31"}, "1250–1280"),
        ("", {"when-iso": "1250/P30Y"}, "1250–1280"),
        ("", {"when-iso": "1250-05-01/09"}, "1250"),
        ("", {"when-iso": "1250/.."}, "not before 1250"),
        ("", {"when-custom": "1391-09-28", "datingMethod": "#julian"}, "1391"),
        ("1288", {"when-custom": "1288", "datingMethod": "#hispanic"}, "1250"),
        ("c. 6758", {"when": "1250", "calendar": "#byzantine"}, "1250"),
    ],
)
def test_wording_counts_only_where_the_attribute_is_a_sort_key(wording, marks, years):
    date = marked_date(wording, marks)
    assert (str(date.years), date.note) == (years, "")


@pytest.mark.parametrize(
    "marks", [{"when-custom": "0648", "datingMethod": "#hijri"}, {"calendar": "#hijri"}]
)
def test_a_year_of_an_unknown_calendar_is_not_taken_for_ours(marks):
    date = marked_date("648", marks)
    assert (date.years, date.wording, date.metadata) == (None, "", {"date as written": "648"})
    assert "another calendar" in date.note


def test_a_contradiction_is_noted():
    date = marked_date("3 janvier 1327", {"when": "1237-01-03"})
    assert (date.wording, "3 janvier 1327" in date.note) == ("1237", True)
