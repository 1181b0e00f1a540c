"""Every relative link in the manual leads somewhere, and every page is linked from another."""

from pathlib import Path

import pytest

from tests.docs.links import dead_links, unlinked_pages
from tests.support.repos import write

ROOT = Path(__file__).resolve().parents[2]
GUIDE = """\
# Guide

## `find_usages`, and *what* it's for

## Limits

## Limits

```sh
# Only a comment
```
"""


def test_the_manual_has_no_dead_link():
    assert dead_links(ROOT) == []


def test_every_page_of_the_manual_is_linked():
    assert unlinked_pages(ROOT) == []


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("[a](docs/gone.md)", "docs/gone.md"),
        ("[a](guide.md)", "guide.md"),
        ("[a](../outside.md)", "../outside.md"),
        ("[a](docs/guide.md#gone)", "docs/guide.md#gone"),
        ("[a](docs/guide.md#limits-2)", "docs/guide.md#limits-2"),
        ("[a](docs/guide.md#only-a-comment)", "docs/guide.md#only-a-comment"),
        ("[a](#limits)", "#limits"),
        ("![a](docs/gone.png)", "docs/gone.png"),
        ('<img src="docs/gone.png">', "docs/gone.png"),
        ("[a][name]\n\n[name]: docs/gone.md", "docs/gone.md"),
        ("| Page |\n|---|\n| [a](docs/gone.md) |", "docs/gone.md"),
    ],
)
def test_a_dead_link_is_reported(tmp_path, text, link):
    write(tmp_path, {"outside.md": "", "clone/README.md": text, "clone/docs/guide.md": GUIDE})
    assert dead_links(tmp_path / "clone") == [("README.md", link)]


def test_working_links_web_links_and_examples_are_not_reported(tmp_path):
    readme = (
        "# Top\n[a](#top) [b](docs/guide.md#find_usages-and-what-its-for) [c](docs/guide.md#limits-1)\n"
        "![d](<docs/a b.png>) [e](https://example.com/gone.md) `[f](gone.md)`"
    )
    other = "[a](../README.md#top) [b](guide.md) [c](/docs/guide.md#limits)"
    write(tmp_path, {"README.md": readme, "docs/guide.md": GUIDE, "docs/other.md": other, "docs/a b.png": ""})
    assert dead_links(tmp_path) == []


def test_a_page_that_only_links_to_itself_is_reported(tmp_path):
    files = {
        "README.md": "[a](docs/a.md)",
        "docs/a.md": "[b](b.md)",
        "docs/b.md": "",
        "docs/c.md": "[c](c.md)",
    }
    write(tmp_path, files)
    assert unlinked_pages(tmp_path) == ["docs/c.md"]
