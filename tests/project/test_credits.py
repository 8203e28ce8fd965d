import pytest

from castviewer.errors import CastviewerError
from castviewer.project.credits import MAX_CHARACTERS, CastList, Credit, credits_text, parse_credits, read_list

CAST = [("Zoë O'Neil", "Dr. Ann Lee"), ("Bob Roy, Jr.", "Cook")]


def names_and_roles(text, columns=None):
    return [credit[:2] for credit in parse_credits(text, columns)]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë O'Neil ... Dr. Ann Lee\nBob Roy, Jr. ... Cook",
        "Cast\r\n\r\n• Zoë O'Neil as Dr. Ann Lee\r\n• Bob Roy, Jr. as Cook (voice)\r\n",
        "1. Zoë\xa0O'Neil – Dr. Ann Lee\n2. Bob Roy, Jr.: Cook",
        "Zoë O'Neil\tZoë O'Neil\t...\tDr. Ann Lee 12 episodes, 2004\nBob Roy, Jr.\t...\tCook",
        "Zoë O'Neil\n...\nDr. Ann Lee\nBob Roy, Jr.\nas Cook",
        "Zoë O'Neil\tDr. Ann Lee\nBob Roy, Jr.\tCook\n\t\n",
        'Zoë O\'Neil,Dr. Ann Lee\n"Bob Roy, Jr.",Cook',
        "My film;;\nNo.;Character;Actor\n1;Dr. Ann Lee;Zoë O'Neil\n;;\n2;Cook;Bob Roy, Jr.\n;;Total",
        "```\nActor ... Role\nZoë O'Neil … Dr. Ann Lee\nBob Roy, Jr. ...... Cook\n```",
        "Characters\nZoe\u0308 O'Neil as Dr. Ann Lee\nBob Roy, Jr. as Cook",
        '#,Character,Actor\n1,Dr. Ann Lee,Zoë O\'Neil\n2,Cook,"Bob Roy, Jr."',
        "# My film\n#;Actor;Agent;Role\n#1;Zoë O'Neil;Max Bell;Dr. Ann Lee\n#N/A;Bob Roy, Jr.;;Cook",
        "Name;Surname;Role\nZoë;O'Neil;Dr. Ann Lee\nBob;Roy, Jr.;Cook",
        "Last Name;First Name;Role\nO'Neil;Zoë;Dr. Ann Lee\nRoy, Jr.;Bob;Cook",
        "First Name;Last Name;Full name;Role\nZoë;O'Neil;Zoë O'Neil;Dr. Ann Lee\nBob;Roy;Bob Roy, Jr.;Cook",
        "Cast;Role\nZoë O'Neil;Dr. Ann Lee\nBob Roy, Jr.;Cook",
        "Role(s);Actor/Actress\nDr. Ann Lee;Zoë O'Neil\nCook;Bob Roy, Jr.",
        "Name;Portrayed by\nDr. Ann Lee;Zoë O'Neil\nCook;Bob Roy, Jr.",
        "| Actor | Role |\n| --- | --- |\n| Zoë O'Neil | Dr. Ann Lee |\n| Bob Roy, Jr. | Cook |",
    ],
)
def test_lists_are_read_as_people_write_them(text):
    assert names_and_roles(text) == CAST


def test_names_alone_are_left_whole():
    assert names_and_roles("Jean-Luc Picard\nBob Roy, Jr.\n") == [("Jean-Luc Picard", ""), ("Bob Roy, Jr.", "")]


@pytest.mark.parametrize(
    "text",
    [
        "My film\nRole\nCook\nLee, the elder",
        "My film\nDraft of May\n\nRole\nCook\nLee, the elder",
        "Actor;Role\n;Cook\n;Lee, the elder",
        'Character,Episodes\nCook,3\n"Lee, the elder",1',
        "Characters\n• Cook (voice)\n• Lee, the elder",
    ],
)
def test_with_roles_alone_people_are_called_by_them(text):
    assert names_and_roles(text) == [("Cook", "Cook"), ("Lee, the elder", "Lee, the elder")]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Actors\nAnn Lee, Mum\nBo Ray, Cop", "Cop"),
        ("Name\nAnn Lee;Mum\nBo Ray;Cop", "Cop"),
        ("Ann Lee,Mum\nBo Ray,Character", "Character"),
        ("Ann Lee ... Mum\nBo Ray ... Singer, Actor", "Singer, Actor"),
    ],
)
def test_a_word_that_could_be_a_heading_does_not_make_a_table(text, role):
    assert names_and_roles(text) == [("Ann Lee", "Mum"), ("Bo Ray", role)]


def test_a_single_column_is_not_split_at_commas():
    assert names_and_roles('Name\n"Roy, Bob"\nLee, Ann') == [("Roy, Bob", ""), ("Lee, Ann", "")]


def test_roles_are_not_taken_for_names_beside_a_column_that_may_hold_them():
    with pytest.raises(CastviewerError, match="none headed Actor"):
        parse_credits("Role,Who\nCook,Bob Roy")


def test_a_file_that_is_too_long_or_not_text_is_refused(tmp_path):
    file = tmp_path / "cast.txt"
    file.write_bytes("Иван Петров;Доктор\nАнна Смирнова;Мать\n".encode("cp1251"))
    with pytest.raises(CastviewerError, match="not UTF-8"):
        read_list(file)
    file.write_text("a" * 2 * MAX_CHARACTERS)
    with pytest.raises(CastviewerError, match="limited to"):
        parse_credits(read_list(file))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_as_excel_saves_it(tmp_path, encoding):
    (file := tmp_path / "cast.csv").write_bytes("Name;Role\r\nJosé Núñez;Zoë’s garçon\r\n".encode(encoding))
    assert names_and_roles(read_list(file)) == [("José Núñez", "Zoë’s garçon")]


def test_further_columns_are_fields_and_come_back_as_they_were_shown():
    credits = parse_credits('No.,Name,Role,Gender,Age band\n1,Ann Lee,Mum,F,"30,""ish"""\n2,Bo Ray,,M,')
    assert credits == [
        Credit("Ann Lee", "Mum", (("Gender", "F"), ("Age band", '30,"ish"'))),
        Credit("Bo Ray", "", (("Gender", "M"),)),
    ]
    assert parse_credits(credits_text(credits)) == credits
    assert parse_credits("Character,Gender\nMum,F") == [Credit("Mum", "Mum", (("Gender", "F"),))]


def test_columns_are_told_and_can_be_corrected():
    listed = CastList("Mum,Ann Lee,F\nCop,Bo Ray,M")
    assert (listed.headings[2], listed.columns) == ("Column 3", ["name", "role", "unused"])
    assert listed.credits(["role", "name", "field"])[0] == Credit("Ann Lee", "Mum", (("Column 3", "F"),))
    assert names_and_roles("Role,Who\nCook,Bob Roy", ["role", "name"]) == [("Bob Roy", "Cook")]
    for columns in (["name"], ["name", "role", "age"], ["field"] * 3):
        with pytest.raises(CastviewerError, match="column"):
            listed.credits(columns)
