"""Holds every response to `openapi.yaml`, more strictly than it asks: no field may go undescribed."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from jsonschema.validators import extend

from blackjack.web.openapi import as_json

CONTRACT = json.loads(as_json())
_PATHS = {re.compile(re.sub(r"\{\w+\}", "[^/]+", path)): item for path, item in CONTRACT["paths"].items()}
_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"


def _strict(schema):
    """With references written out, and each union turned into a switch, which is far quicker to check."""
    if isinstance(schema, list):
        return [_strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _strict(CONTRACT["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if "discriminator" in schema:
        mapping = schema["discriminator"]["mapping"]
        return {"switch": {type: _strict({"$ref": reference}) for type, reference in mapping.items()}}
    strict = {key: _strict(value) for key, value in schema.items() if key != "properties"}
    if "properties" in schema:
        strict["properties"] = {name: _strict(field) for name, field in schema["properties"].items()}
        strict["additionalProperties"] = False
    return strict | ({"pattern": _TIME} if schema.get("format") == "date-time" else {})


def _switch(validator, cases, instance, schema):
    yield from validator.descend(instance, cases[instance["type"]])


@cache
def _validator(schema_json):
    return extend(Draft202012Validator, {"switch": _switch})(_strict(json.loads(schema_json)))


def check(schema, value):
    """`schema` is a schema, or the name of one."""
    schema = {"$ref": schema} if isinstance(schema, str) else schema
    error = best_match(_validator(json.dumps(schema)).iter_errors(value))
    assert error is None, f"Outside the contract at {error.json_path}: {error.message}"


def check_response(method, path, status, headers, body):
    assert headers["Request-Id"].startswith("req_")
    item = next((item for pattern, item in _PATHS.items() if pattern.fullmatch(path.partition("?")[0])), {})
    operation = item.get(method.lower())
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
