"""The examples in the manual and in the docstrings."""

import doctest
from pathlib import Path

import pytest

import thermodularity as tm

ROOT = Path(__file__).parents[2]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", ["docs/python.md", "docs/cells.md", "python/README.md"])
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("module", [tm, tm._variants])
def test_docstrings(module):
    failed, attempted = doctest.testmod(module, optionflags=FLAGS)
    assert attempted and not failed
