"""The shape of every stored fact, and which changes to it would break a log that exists."""

import json
from typing import get_origin, get_type_hints

from pydantic.json_schema import GenerateJsonSchema

from rankfold.events import Event
from rankfold.facts import UPGRADES, fact_kinds
from rankfold.rows import Rows
from rankfold.standings import Standing

_PROSE = ("title", "description")
_LIMITS = {
    "minimum": 1,
    "exclusiveMinimum": 1,
    "minLength": 1,
    "minItems": 1,
}  # 1: a larger value is stricter
_LIMITS |= {"maximum": -1, "exclusiveMaximum": -1, "maxLength": -1, "maxItems": -1}


class _Schema(GenerateJsonSchema):
    def encode_default(self, dft):
        return dft.columns if isinstance(dft, Rows) else super().encode_default(dft)


def current_schemas():
    """Rows are stored as columns, whose JSON schema does not tell their defaults."""
    rows = [hint.__args__[0] for hint in get_type_hints(Event).values() if get_origin(hint) is Rows]
    schemas = {
        "facts": {
            name: {
                "version": kind.version,
                "author": kind.author,
                "schema": _inlined(kind.model_json_schema(schema_generator=_Schema)),
            }
            for name, kind in fact_kinds().items()
        },
        "rows": {
            row.__name__: {
                "required": [name for name in row._fields if name not in row._field_defaults],
                "properties": {name: {"default": value} for name, value in row._field_defaults.items()},
            }
            for row in (*rows, Standing)
        },
    }
    return json.loads(json.dumps(schemas))


def _inlined(schema, definitions=None):
    """Without references and prose, so that a class can be renamed and a docstring reworded."""
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    inlined = (
        _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions) if "$ref" in schema else {}
    )
    for keyword, value in schema.items():
        if keyword in ("properties", "patternProperties"):
            inlined[keyword] = {name: _inlined(inner, definitions) for name, inner in value.items()}
        elif keyword in ("anyOf", "prefixItems"):
            inlined[keyword] = [_inlined(inner, definitions) for inner in value]
        elif keyword in ("items", "additionalProperties", "propertyNames") and isinstance(value, dict):
            inlined[keyword] = _inlined(value, definitions)
        elif keyword not in (*_PROSE, "$defs", "$ref"):
            inlined[keyword] = value
    return inlined


def breaches(pinned, current):
    for name, old in pinned["facts"].items():
        new = current["facts"].get(name)
        if new is None or new["author"] != old["author"] or new["version"] < old["version"]:
            yield f"{name} is gone, has another author, or has an earlier version"
        elif new["version"] == old["version"]:
            yield from narrowings(old["schema"], new["schema"], name)
        elif any((name, step) not in UPGRADES for step in range(old["version"], new["version"])):
            yield f"{name} has a new version without an upgrade"
    for name, old in pinned["rows"].items():
        if name in current["rows"]:  # else renamed, or its columns are reported above
            yield from narrowings(old, current["rows"][name], name)


def narrowings(old, new, place):
    """Each way in which `new` refuses, or reads differently, something that `old` allowed."""
    if "default" in old and ("default" not in new or old["default"] != new["default"]):
        yield f"{place} has another default"
    if "anyOf" in old or "anyOf" in new:
        for before in _choices(old):
            attempts = [list(narrowings(before, after, place)) for after in _choices(new)]
            yield from min(attempts, key=len)
        return
    yield from (f"{place} has a stricter {keyword}" for keyword in new if _stricter(keyword, old, new))
    for name, before in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from narrowings(before, new["properties"][name], f"{place}.{name}")
        else:
            yield f"{place}.{name} is gone"
    for keyword in ("items", "additionalProperties", "propertyNames"):
        if isinstance(new.get(keyword), dict):
            yield from narrowings(
                old[keyword] if isinstance(old.get(keyword), dict) else {}, new[keyword], place
            )


def _choices(schema):
    return schema.get("anyOf") or [
        {keyword: value for keyword, value in schema.items() if keyword != "default"}
    ]


def _stricter(keyword, old, new):
    if keyword in ("default", "properties", "items", "propertyNames"):
        return False
    if keyword == "additionalProperties":
        return new[keyword] is False and old.get(keyword) is not False
    if keyword == "required":
        return not set(new[keyword]) <= set(old.get(keyword, ()))
    if keyword in ("enum", "const"):
        before, after = (side.get("enum", [side.get("const")]) for side in (old, new))
        return not set(before) <= set(after)
    if keyword in _LIMITS and keyword in old:
        return (new[keyword] - old[keyword]) * _LIMITS[keyword] > 0
    return old.get(keyword) != new[keyword] and (old.get(keyword), new[keyword]) != ("integer", "number")
