"""What the user says of people besides their names, such as gender or faction. Nothing here is read from a face."""

from collections.abc import Iterator, Mapping, Sequence
from unicodedata import normalize

from castviewer.errors import CastviewerError
from castviewer.project.cast import Cast, name_key
from castviewer.project.credits import Credit
from castviewer.project.decisions import Describe
from castviewer.project.edit_checks import one_line
from castviewer.project.records import Person

MAX_FIELDS = 100
_BUILT_IN = ("role", "notes")


def field_values(cast: Cast) -> dict[str, list[str]]:
    """Each field that somebody has, with its values. Both are in alphabetical order."""
    values: dict[str, set[str]] = {}
    for person in cast.members:
        for field, value in person.fields.items():
            values.setdefault(field, set()).add(value)
    return {field: sorted(values[field], key=name_key) for field in sorted(values, key=name_key)}


def field_named(cast: Cast, name: str) -> str:
    """As the project spells it. The role counts as a field."""
    fields = [*field_values(cast), "role"]
    spelt = next((field for field in fields if name_key(field) == name_key(name)), None)
    if spelt is None:
        raise CastviewerError(f"Nobody has a field called {' '.join(name.split())}: choose from {', '.join(fields)}.")
    return spelt


def value_of(person: Person, field: str) -> str:
    return getattr(person, field) if field in _BUILT_IN else person.fields.get(field, "")


def tagging(cast: Cast, asked: Mapping[Person, Mapping[str, str]]) -> list[Describe]:
    """The decisions that give these people these values.

    "Female" and "female " must not become two groups, so a field or value keeps the spelling that others have.
    """
    fields = {field: field for field in _BUILT_IN}  # by key, how it is spelt
    values: dict[tuple[str, str], str] = {}  # the same, by field and key
    for person in cast.members:
        replaced = {name_key(field) for field in asked.get(person, ())}
        for field, value in person.fields.items():
            fields.setdefault(name_key(field), field)
            if name_key(field) not in replaced:
                values.setdefault((field, _value_key(value)), value)
    decisions = []
    for person, own in asked.items():
        for field, value in {one_line(field): one_line(value) for field, value in own.items()}.items():
            if name_key(field) in ("", "name"):
                raise CastviewerError("A name is not a field: rename the person." if field else "A field needs a name.")
            field = fields.setdefault(name_key(field), field)
            value = values.setdefault((field, _value_key(value)), value)
            if value != value_of(person, field):
                decisions.append(Describe(person.id, field, value))
    if decisions and len(fields) - len(_BUILT_IN) > MAX_FIELDS:
        raise CastviewerError(f"A project is limited to {MAX_FIELDS} fields.")
    return decisions


def crediting(cast: Cast, names: Mapping[Person, str], credits: Sequence[Credit]) -> list[Describe]:
    """The roles and fields that these people get from a cast list, under these names. What the user typed stays."""
    old, new = _by_name(cast.credits), _by_name(credits)

    def brought(person: Person, name: str) -> Iterator[tuple[str, str]]:
        before, after = old.get(name_key(person.name), {}), new.get(name_key(name), {})
        own = {name_key(field): value for field, value in (("role", person.role), *person.fields.items())}
        listed = {name_key(field): value for field, value in before.items()}
        # Another name takes the old one's values away, but a list that says less takes nothing.
        withdrawn = dict.fromkeys(before, "") if name_key(name) != name_key(person.name) else {}
        for field, value in (withdrawn | after).items():
            key = name_key(field)
            if key == "notes" and person.notes:
                own[key] = person.notes
            if name_key(own.get(key, "")) in ("", name_key(listed.get(key, ""))):
                yield field, value

    return tagging(cast, {person: dict(brought(person, name)) for person, name in names.items()})


def _value_key(value: str) -> str:
    return name_key(normalize("NFKC", value)).removesuffix(".") or value


def _by_name(credits: Sequence[Credit]) -> dict[str, dict[str, str]]:
    """People are often called by their roles, so a role brings the fields too, as far as its actors agree."""
    by_role: dict[str, dict[str, str]] = {}
    for _, role, fields in credits:
        so_far = by_role.get(name_key(role), dict(fields))
        by_role[name_key(role)] = {field: value for field, value in fields if so_far.get(field) == value}
    by_role.pop("", None)
    return by_role | {name_key(name): ({"role": role} if role else {}) | dict(fields) for name, role, fields in credits}
