import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graders.errors import UnreadableSubmission
from graders.notebooks import MAX_FILE_BYTES, Cell, read_notebook
from tests.samples import ipynb

NOTEBOOK = ipynb("x = 'é'\ny = 2")
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["code", "markdown"]) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["cells", "cell_type", "source"]), inner),
    max_leaves=12,
)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + NOTEBOOK,
        b"\r\n" + NOTEBOOK + b"\r\n",
        NOTEBOOK.replace(b'"cell_type": "code", ', b""),
        NOTEBOOK.decode().encode("utf-16"),
        ipynb("x = 'é'\r\ny = 2"),
        ipynb("x = 'é'\ny = 2", nbformat_minor=0, metadata={"kernelspec": {"name": "conda-env-ml"}}, extra=1),
        json.dumps({"cells": [{"cell_type": "code", "source": "x = 'é'\ny = 2"}]}, ensure_ascii=False).encode(),
    ],
)
@pytest.mark.parametrize("filename", ["a.ipynb", "a (1).ipynb.json", "a.txt", ""])
def test_a_notebook_reads_the_same_however_it_was_saved(content, filename):
    assert read_notebook(content, filename) == (Cell(1, "x = 'é'\ny = 2"),)


@pytest.mark.parametrize("content", ["x = 'é'\n".encode("utf-8-sig"), "x = 'é'\r\n".encode()])
def test_a_script_reads_the_same_however_it_was_saved(content):
    assert read_notebook(content, "A.PY") == (Cell(0, "x = 'é'\n"),)


def test_cells_are_numbered_as_jupyter_counts_them():
    cells = [{"cell_type": kind, "source": "x"} for kind in ("markdown", "code", "raw", "code")]
    assert [cell.number for cell in read_notebook(json.dumps({"cells": cells}).encode())] == [2, 4]


REFUSED = {
    "empty": (b"", "a.ipynb"),
    "file is empty": (b"\xef\xbb\xbf \n", "a.py"),
    "cut short": (NOTEBOOK[:-30], "a.ipynb"),
    "merge conflict": (b'{"cells": [\n<<<<<<< HEAD\n', "a.ipynb"),
    "a PDF": (b"%PDF-1.7\nx = 1", "a.ipynb"),
    "a web page": (b"\n<!DOCTYPE html><html>\nx = 1", "a.ipynb"),
    "a zip archive": (b"PK\x03\x04", "a.ipynb"),
    "a picture": (b"\x89PNG\r\n", "a.py"),
    "not a notebook of format 4": (b'{"worksheets": [], "nbformat": 3}', "a.ipynb"),
    "holds no code": (ipynb(" "), "a.ipynb"),
    "Cell 1 is damaged": (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "a.ipynb"),
    "No Python code": (b"Dear teacher, my dog ate it.", "a.txt"),
    "neither a notebook nor a Python script": (b"x = 1", "a.R"),
    "save it as UTF-8": ("x = 'é'".encode("utf-16"), "a.py"),
    "nested too deeply": (b'{"cells": ' + b"[" * 200_000, "a.ipynb"),
    "over 25 MB": (NOTEBOOK.ljust(MAX_FILE_BYTES + 1), "a.ipynb"),
    "over 1,000,000 characters": (b"x = 1\n" * 200_000, "a.py"),
    "more than 5,000 cells": (ipynb(*["x"] * 5001), "a.ipynb"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(UnreadableSubmission, match=cause):
        read_notebook(*REFUSED[cause])


def test_a_file_at_the_size_limit_is_read():
    assert read_notebook(NOTEBOOK.ljust(MAX_FILE_BYTES)) == read_notebook(NOTEBOOK)


@given(st.lists(st.text(st.characters(exclude_characters="\r")).filter(str.strip), min_size=1))
def test_any_code_comes_back_unchanged(sources):
    assert [cell.source for cell in read_notebook(ipynb(*sources))] == sources


@given(
    st.binary()
    | st.builds(lambda cells: json.dumps({"cells": cells}).encode(), json_values)
    | st.builds(lambda at, junk: NOTEBOOK[:at] + junk + NOTEBOOK[at + 1 :], st.integers(0, len(NOTEBOOK)), st.binary())
    | st.builds(
        lambda codec, rest: b"# coding: " + codec + b"\nx = 1\n" + rest,
        st.sampled_from([b"hex", b"rot13", b"utf-7", b"utf-16", b"idna", b"unicode_escape", b"undefined", b"none"]),
        st.binary(),
    )
)
def test_any_bytes_are_read_or_refused(content):
    try:
        notebook = read_notebook(content)
    except UnreadableSubmission:
        return
    assert notebook
    assert all(type(cell.source) is str for cell in notebook)
