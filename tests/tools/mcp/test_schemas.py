import pytest

from jeolai_core.base.errors import BadRequest
from jeolai_core.tools.mcp.schemas import UnusableSchema, read_schema


def having(field, **more):
    return {"type": "object", "properties": {"x": field}, **more}


def test_references_are_inlined_and_bounds_are_checked_and_declared():
    size = {"type": "integer", "minimum": 1, "title": "Size"}
    field = {"anyOf": [{"$ref": "#/$defs/size"}, {"type": "null"}]}
    schema = read_schema(having(field, **{"$defs": {"size": size}}))
    assert schema.declared == having({"type": "integer", "minimum": 1})
    assert schema.checked({"x": None}) == {}
    with pytest.raises(BadRequest):
        schema.checked({"x": 0})


def test_a_bound_that_some_provider_refuses_is_told_in_words():
    text = {"type": "string", "minLength": 2, "maxLength": 9000, "pattern": "^Z"}
    shown = read_schema(having({"anyOf": [text, {"type": "null"}], "description": "A note."}))
    words = "A note. (maxLength: 9000) (pattern: ^Z)"
    assert shown.declared == having({"type": "string", "minLength": 2, "description": words})


def test_bounds_do_not_make_a_tool_too_long_to_offer():
    fields = {f"f{n}": {"type": "number", "exclusiveMinimum": 0, "maximum": 9} for n in range(90)}
    assert read_schema({"properties": fields}).declared["properties"]["f0"] == {"type": "number"}


def test_an_older_dialect_is_read():
    pair = {"type": "array", "items": [{"type": "string"}, {"type": "number"}]}
    schema = read_schema(having(pair, **{"$schema": "http://json-schema.org/draft-07/schema#"}))
    assert schema.checked({"x": ["a", 1]})
    with pytest.raises(BadRequest):
        schema.checked({"x": [1, 1]})


def test_a_pattern_that_would_backtrack_for_ever_is_still_checked():
    schema = read_schema(having({"type": "string", "pattern": "^(a+)+$"}))
    assert schema.checked({"x": "aaa"})
    with pytest.raises(BadRequest):
        schema.checked({"x": "a" * 200 + "!"})


@pytest.mark.parametrize(
    "schema",
    [
        having({"$ref": "#"}),
        having({"$ref": "other.json#/size"}),
        having({"$ref": "#/$defs/absent"}),
        having({"type": "colour"}),
        having({"anyOf": 3}),
        having({"enum": [f"value {number}" for number in range(1000)]}),
        having({"description": "x" * 40_000}),
        {"type": "object", "properties": {str(number): {} for number in range(400)}},
    ],
)
def test_a_schema_past_the_bounds_is_unusable(schema):
    with pytest.raises(UnusableSchema):
        read_schema(schema)
