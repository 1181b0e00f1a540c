"""The manual's examples of rule files can be pasted as they are."""

import re
from pathlib import Path

import pytest

from codetray.contract.rules import ROOT_FILE
from codetray.rules.files.loading import load

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize("page", ["rules.md", "rule-language.md", "workspace-rules.md"])
def test_the_examples_of_a_page_load_as_one_file_with_no_problem(page):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    book = load({ROOT_FILE: "\n".join(examples)})

    assert book.problems == []
    assert len(book.rules) == sum(len(re.findall(r"\.where]]|\.path]]", one)) for one in examples) > 0
