"""docs/api.md is current, and says something about everything that is public."""

import inspect
import re

import pytest
import write_reference as writer

import skyvale as sv

CLASSES = [name for name, thing in writer.PUBLIC.items() if inspect.isclass(thing)]


def test_the_page_is_current():
    assert writer.PAGE.read_text(encoding="utf-8") == writer.reference(), "run `make docs`"


def test_every_public_name_has_one_entry():
    assert sorted(" ".join(writer.SECTIONS.values()).split()) == sorted(writer.PUBLIC)


@pytest.mark.parametrize("name", CLASSES)
def test_every_setting_and_member_is_described(name):
    kind = writer.PUBLIC[name]
    prose, entries = writer.read_docstring(kind)
    described = {*entries, *re.findall(r"`(\w+)", " ".join([*prose, *entries.values()]))}
    assert [key for key, *_ in writer.settings_of(kind) if key not in described] == []
    assert [head for head, member in writer.members_of(kind) if not member.__doc__] == []


@pytest.mark.parametrize("name", writer.PUBLIC)
def test_a_docstring_lists_only_names_that_exist(name):
    thing = writer.PUBLIC[name]
    head, _, body = inspect.getsource(thing).split('"""', 2)
    known = {*re.findall(r"\w+", head + body), *sv.__all__}
    assert set(writer.read_docstring(thing)[1]) <= known
