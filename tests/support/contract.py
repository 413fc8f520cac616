"""Holds every response to `openapi.yaml`, more strictly than it asks: no field may go undescribed."""

import json
import re
from functools import cache

from jsonschema_rs import Draft202012Validator

from blackjack.web.openapi import as_json

CONTRACT = json.loads(as_json())
_PATHS = {re.compile(re.sub(r"\{\w+\}", "[^/]+", path)): item for path, item in CONTRACT["paths"].items()}
_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"


def _strict(schema):
    """With references written out, and each union made a switch, so that a fault names its field."""
    if isinstance(schema, list):
        return [_strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _strict(CONTRACT["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if "discriminator" in schema:
        return _switch(schema["discriminator"]["mapping"])
    strict = {key: _strict(value) for key, value in schema.items() if key != "properties"}
    if "properties" in schema:
        strict["properties"] = {name: _strict(field) for name, field in schema["properties"].items()}
        strict["additionalProperties"] = False
    return strict | ({"pattern": _TIME} if schema.get("format") == "date-time" else {})


def _switch(mapping):
    cases = [
        {"if": {"properties": {"type": {"const": type}}}, "then": _strict({"$ref": reference})}
        for type, reference in mapping.items()
    ]
    known = {"type": {"enum": list(mapping)}}
    return {"type": "object", "required": ["type"], "properties": known, "allOf": cases}


@cache
def _validator(schema_json):
    return Draft202012Validator(_strict(json.loads(schema_json)))


def check(schema, value):
    """`schema` is a schema, or the name of one."""
    schema = {"$ref": schema} if isinstance(schema, str) else schema
    validator = _validator(json.dumps(schema))
    assert validator.is_valid(value), "Outside the contract " + "; ".join(
        f"at {error.instance_path}: {error.message}" for error in validator.iter_errors(value)
    )


def check_response(method, path, status, headers, body):
    assert headers["Request-Id"].startswith("req_")
    items = (item for pattern, item in _PATHS.items() if pattern.fullmatch(path.partition("?")[0]))
    operation = next((item[method.lower()] for item in items if method.lower() in item), None)
    media_type = headers["Content-Type"].partition(";")[0]
    if status >= 400:
        assert media_type == "application/problem+json"
        check("Problem", body)
        assert body["status"] == status
    if operation is None:
        assert status in (400, 404, 405)
        return
    assert str(status) in operation["responses"], f"{method} {path} does not list {status}: {body}"
    described = operation["responses"][str(status)]
    if "$ref" in described:
        described = CONTRACT["components"]["responses"][described["$ref"].rpartition("/")[2]]
    if status >= 400:
        assert f"`{body['code']}`" in described["description"], (
            f"{method} {path} does not list {body['code']}"
        )
    elif media_type == "application/json":
        check(described["content"][media_type]["schema"], body)
    else:
        assert media_type in described["content"]
