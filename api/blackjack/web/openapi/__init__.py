"""The OpenAPI contract, generated from the routes and their schemas."""

import json
from collections.abc import Iterable
from functools import cache
from inspect import getdoc
from typing import Any

import yaml

from blackjack.web.openapi.calls import calls
from blackjack.web.openapi.components import new_spec
from blackjack.web.openapi.enums import name_enums
from blackjack.web.openapi.operations import operation, tag_of
from blackjack.web.routes import all_routes, route_modules

_ORDER = ("openapi", "info", "servers", "security", "tags", "paths", "webhooks", "components")
_SHORT = 70


def as_json(prefix: str = "") -> str:
    """The contract as JSON. A path prefix becomes its server's URL."""
    return _with_server(_json(), '"url": "/"', '"url": {}', prefix)


def as_yaml(prefix: str = "") -> str:
    return _with_server(_yaml(), "{url: /}", "{{url: {}}}", prefix)


def _with_server(text: str, root: str, form: str, prefix: str) -> str:
    """Sets the server's URL by editing the text. The prefix varies by request, and writing is slow."""
    return text.replace(root, form.format(json.dumps(prefix)), 1) if prefix else text


@cache
def _json() -> str:
    spec = new_spec()
    for module in route_modules():
        spec.tag({"name": tag_of(module.__name__), "description": getdoc(module)})
    for route in all_routes():
        spec.path(route.path, operations={route.method.lower(): operation(spec, route)})
    webhooks = calls(spec)
    document = spec.to_dict() | {"webhooks": webhooks}
    schemas = document["components"]["schemas"]
    name_enums(schemas)
    document["components"]["schemas"] = dict(sorted(schemas.items()))
    return json.dumps({key: document[key] for key in _ORDER}, indent=2) + "\n"


@cache
def _yaml() -> str:
    # By way of JSON, so that no object appears twice and YAML needs no anchors.
    return yaml.dump(json.loads(_json()), Dumper=_Dumper, sort_keys=False, width=110, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    """Paragraphs as blocks, and short lists and mappings on one line."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, _is_flat(sequence))

    def represent_mapping(self, tag: str, mapping: Any, flow_style: Any = None) -> yaml.MappingNode:
        return super().represent_mapping(
            tag, mapping, _is_flat(mapping.values()) and len(str(mapping)) < _SHORT
        )

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def _is_flat(values: Iterable[Any]) -> bool:
    return not any(isinstance(value, dict) for value in values)
