import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from graders.judge.comparison import Tolerance, difference
from graders.judge.diagnosis import diagnose
from graders.judge.wording import show
from graders.wire.channel import BadMessage, Channel, Closed
from graders.wire.decoding import decode
from graders.wire.encoding import encode

leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
keys = leaves | st.tuples(leaves, leaves)
plain = st.recursive(
    leaves
    | st.complex_numbers(allow_nan=False)
    | st.builds(pow, st.just(7), st.just(999))
    | st.sets(keys)
    | st.frozensets(keys),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
    max_leaves=15,
)
FRAME = pd.DataFrame(
    {
        "number": [1.5, np.nan],
        "text": ["a", None],
        "whole": pd.array([1, None], "Int64"),
        "kind": pd.Categorical(["x", "y"], ["y", "x"], ordered=True),
        "when": pd.to_datetime(["2020-01-01", None]),
        "mixed": [1, "b"],
    },
    index=pd.Index(["p", "q"], name="row"),
)
SAMPLES = [
    FRAME,
    FRAME.set_index(["text", "number"]).iloc[:1],
    FRAME["kind"],
    [np.float32(2), np.eye(2), np.array(["a"]), np.array([None, 1]), range(3), slice(1), {"a": b"b"}, 1j, {2}],
    sparse.eye(3).tocsr(),
    np.random.default_rng(0),
    np.random.Generator(np.random.Philox(0)),
    np.random.RandomState(0),
]


def crossed(value):
    document, blob = encode(value, refer=lambda _: 0)
    return decode(json.loads(json.dumps(document)), blob, resolve=lambda _: "a handle")


@given(plain)
def test_plain_data_crosses_unchanged(value):
    copy = crossed(value)
    assert (copy == value, type(copy)) == (True, type(value))


@given(
    arrays.arrays(arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), arrays.array_shapes(min_dims=0, min_side=0))
)
def test_arrays_cross_unchanged(array):
    copy = crossed(array.T)
    np.testing.assert_array_equal(copy, array.T, strict=True)
    assert copy.flags.writeable


@pytest.mark.parametrize("frame", [FRAME, FRAME.iloc[:0], FRAME[[]], FRAME.set_index(["mixed", "when"], drop=False)])
def test_frames_cross_with_their_types_and_labels(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=False)


def test_sparse_matrices_and_random_states_cross():
    assert (crossed(sparse.eye(3)).toarray() == np.eye(3)).all()
    for generator in SAMPLES[-3:]:
        assert crossed(generator).normal() == generator.normal()


def test_anything_else_is_a_handle():
    assert crossed([len, object()]) == ["a handle", "a handle"]


def test_a_value_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(BadMessage, match="holds itself"):
        crossed(loop)


def lists_in(node):
    if type(node) is list:
        yield node
        for child in node:
            yield from lists_in(child)


@st.composite
def damaged_messages(draw):
    document, blob = encode(draw(st.sampled_from(SAMPLES)), refer=lambda _: 0)
    nodes = list(lists_in(document))
    pieces = [json.dumps(piece) for node in nodes for piece in node[:4] if len(json.dumps(piece)) < 500]
    for _ in range(draw(st.integers(1, 3))):
        node = draw(st.sampled_from(nodes))
        junk = st.integers(-2, 9) | st.integers() | st.floats() | st.none() | st.sampled_from(pieces).map(json.loads)
        at = draw(st.integers(0, len(node)))
        node[at : at + draw(st.integers(0, 1))] = draw(st.lists(junk, max_size=1))
    return document, draw(st.just(blob) | st.binary(min_size=8, max_size=8).map(lambda junk: junk * 400))


@given(damaged_messages())
def test_a_damaged_message_is_refused_or_gives_a_value_that_the_judge_can_handle(message):
    try:
        value = decode(*message, resolve=lambda _: None)
    except BadMessage:
        return
    assert isinstance(show(value), str)
    for expected in (1.5, np.eye(2), (1, "a"), {"a": 1}, {2}, FRAME):
        if found := difference(value, expected, Tolerance()):
            assert diagnose([found], Tolerance())


@given(st.binary(max_size=30), st.integers(0, 40), st.integers(0, 3) | st.integers(2**28, 2**32 - 1))
def test_any_bytes_are_a_message_or_an_error(content, text_length, blob_length):
    ours, theirs = Channel.pair()
    with ours.connection, theirs.connection:
        theirs.connection.sendall(text_length.to_bytes(4) + blob_length.to_bytes(4) + content)
        theirs.close()
        try:
            _, blob = ours.receive()
        except (BadMessage, Closed):
            return
        assert blob == content[text_length : text_length + blob_length]
