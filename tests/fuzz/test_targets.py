"""Each target on its seeds, and on changes to them from Hypothesis, with no need of atheris."""

import json
from functools import cache
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz import TARGETS, bodies

PIECES = [b"\0", *rb'" \ud800 \u0000 %00 @ 1e999999 -0 [ { null'.split(), b"\xff", b"\xdd\xff\xff"]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@st.composite
def mangled(draw, originals):
    data = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        piece = draw(st.binary(max_size=4) | st.sampled_from(PIECES))
        data = data[:start] + piece + data[start + draw(st.sampled_from([0, len(piece), 9])) :]
    return data


@cache
def target_and_seeds(name):
    target = import_module(f"tests.fuzz.{name}")
    return target, target.seeds()


@pytest.mark.parametrize("name", TARGETS)
def test_most_seeds_are_taken(name):
    """Otherwise the fuzzer would spend its time at the first check."""
    target, seeds = target_and_seeds(name)
    assert sum(map(target.check, seeds)) > len(seeds) / 2


@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=200)
@given(data=st.data())
def test_any_bytes_are_taken_or_refused(name, data):
    target, seeds = target_and_seeds(name)
    target.check(data.draw(mangled(seeds) | st.binary()))


@settings(max_examples=200)
@given(data=st.data(), encoding=st.sampled_from(bodies.ENCODINGS))
def test_any_value_in_any_field_is_taken_or_refused(data, encoding):
    seed = data.draw(st.sampled_from([each for each in target_and_seeds("bodies")[1] if each[1:3] == b'{"']))
    body = json.loads(seed[1:])
    body[data.draw(st.sampled_from(list(body)))] = data.draw(ANY_JSON)
    bodies.check(seed[:1] + json.dumps(body).encode(encoding))
