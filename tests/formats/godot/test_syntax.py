import math
from pathlib import Path

import pytest

import skyvale as sv
from skyvale.formats.godot.syntax import Call, parse_sections


def value(text):
    return parse_sections(f"name = {text}", Path("a.tres"))[0].entries["name"].value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("true", True),
        ("null", None),
        ("-12", -12),
        ("1e-05", 1e-05),
        ("6.36e+06", 6.36e6),
        ("inf_neg", -math.inf),
        ('"a\nb ; [c]"', "a\nb ; [c]"),
        (r'"\"\\\t\u00e9\ud83c\udf24\U01F324\q"', '"\\\té🌤🌤q'),
        ('&"name"', "name"),
        ("[1, [2.5], ] ; a comment", [1, [2.5]]),
        ('{\n"a": 1,\n3: [null],\n&"b": {}\n}', {"a": 1, "b": {}}),
        ("Array[int]([1, 2])", [1, 2]),
        ('Array[ExtResource("1")]([])', []),
        ('Dictionary[String, int]({"a": 1})', {"a": 1}),
    ],
)
def test_values(text, expected):
    assert value(text) == expected
    assert type(value(text)) is type(expected)


def test_constructors_give_their_numbers():
    assert value("Vector3(1,\n -2.5, inf_neg)").numbers() == [1, -2.5, -math.inf]
    assert value("PackedFloat32Array()").numbers() == []
    assert value("#ff0000").numbers() == value("#f00").numbers() == [1, 0, 0, 1]


def test_objects_are_passed_over():
    assert value('Object(InputEventKey,"keycode":4,"at":Vector2(0, 0),"s":null)').name == "Object"


def test_headers_keep_their_attributes_and_lines():
    text = '[node name="a]" groups=["x"] instance=ExtResource("1")]\ntext = "\n"\n"b c" = 2\n'
    node = parse_sections(text, Path("a.tres"))[1]
    assert node.attributes == {
        "name": "a]",
        "groups": ["x"],
        "instance": Call("ExtResource", ("1",)),
    }
    assert {name: entry.line for name, entry in node.entries.items()} == {"text": 2, "b c": 4}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a = 1\nb = [1 2]", 2, "expected ',' or ']'"),
        ('a = 1\n\nb = "open', 3, "never closed"),
        ("a = 1\nstray\n", 2, "name = value"),
        ("a = True", 1, "expected a value, not 'True'"),
        ("a = 1\n<<<<<<< HEAD\na = 2\n=======\n", 2, "merge conflict"),
        ("a = " + "[" * 5000, 1, "nested more than 100"),
        ('[node name="a"', 1, "attribute"),
    ],
)
def test_faults_name_their_line(text, line, words):
    with pytest.raises(sv.FileError, match=words) as caught:
        parse_sections(text, Path("a.tres"))
    assert caught.value.line == line
