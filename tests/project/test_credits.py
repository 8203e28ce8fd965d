import pytest

from castviewer.errors import CastviewerError
from castviewer.project.credits import MAX_CHARACTERS, parse_credits, read_list

CAST = [("Zoë O'Neil", "Dr. Ann Lee"), ("Bob Roy, Jr.", "Cook")]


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
        "| Actor | Role |\n| --- | --- |\n| Zoë O'Neil | Dr. Ann Lee |\n| Bob Roy, Jr. | Cook |",
    ],
)
def test_lists_are_read_as_people_write_them(text):
    assert parse_credits(text) == CAST


def test_names_alone_are_left_whole():
    assert parse_credits("Jean-Luc Picard\nBob Roy, Jr.\n") == [("Jean-Luc Picard", ""), ("Bob Roy, Jr.", "")]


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
    assert parse_credits(text) == [("Cook", "Cook"), ("Lee, the elder", "Lee, the elder")]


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
    assert parse_credits(text) == [("Ann Lee", "Mum"), ("Bo Ray", role)]


def test_a_single_column_is_not_split_at_commas():
    assert parse_credits('Name\n"Roy, Bob"\nLee, Ann') == [("Roy, Bob", ""), ("Lee, Ann", "")]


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
    assert parse_credits(read_list(file)) == [("José Núñez", "Zoë’s garçon")]
