"""The OpenAPI contract, generated from the routes and their schemas."""

import json
from functools import cache
from inspect import getdoc
from typing import Any

import yaml

from blackjack.web.openapi.components import new_spec
from blackjack.web.openapi.operations import operation, tag_of
from blackjack.web.routes import all_routes, route_modules


@cache
def as_json() -> str:
    spec = new_spec()
    for module in route_modules():
        spec.tag({"name": tag_of(module.__name__), "description": getdoc(module)})
    for route in all_routes():
        spec.path(route.path, operations={route.method.lower(): operation(route)})
    return json.dumps(spec.to_dict(), indent=2) + "\n"


@cache
def as_yaml() -> str:
    # By way of JSON, so that no object appears twice and YAML needs no anchors.
    document: dict[str, Any] = json.loads(as_json())
    order = ("openapi", "info", "servers", "tags", "paths", "components")
    return yaml.dump({key: document[key] for key in order}, Dumper=_Dumper, sort_keys=False, width=110)


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
