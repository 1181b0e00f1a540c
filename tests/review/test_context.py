"""What a review gives beside the definitions: old names that remain, messages and patches."""

CART = "def add_item(cart):\n    return cart\n\n\ndef total(cart):\n    one = 1\n    two = 2\n    return 0\n"
FILES = {
    "cart.py": CART,
    "till.py": "from cart import add_item\n# add_item comes first, and then the total.\n",
    "docs/guide.md": "Call `add_item`, not add_items.\n",
    "CHANGELOG.md": "New: add_item\n",
    "tests/test_cart.py": "from cart import total\n",
}


def test_it_lists_the_lines_that_still_spell_an_old_name(repo_of):
    repo = repo_of(FILES).replace("cart.py", "add_item", "put_item").replace("cart.py", "total", "amount")
    assert repo.review()["mentions"] == [
        {"file_path": "till.py", "line": 2, "text": "# add_item comes first, and then the total."},
        {"file_path": "docs/guide.md", "line": 1, "text": "Call `add_item`, not add_items."},
    ]
    assert "Old names still spelled:\n till.py:2" in repo.text()


def test_a_commit_comes_with_its_message_and_the_patches_of_its_source(repo_of):
    repo = repo_of(FILES).replace("cart.py", "return 0", "return 1")
    repo.edit({"tests/test_cart.py": "import cart\n", ".env": "KEY=hidden\n"})
    assert not {"commits", "patches", "mentions"} & repo.review().keys()
    repo.git("add", "--all")
    repo.git("commit", "-m", "Count one\n\nAt last.")
    found = repo.review(branch="HEAD")
    hunks = "@@ -7,2 +7,2 @@\n     two = 2\n-    return 0\n+    return 1"
    assert (found["commits"], found["patches"]) == (["Count one"], [{"file_path": "cart.py", "hunks": hunks}])
    assert f"--- cart.py\n{hunks}" in repo.text(branch="HEAD")


def test_an_empty_file_has_no_line_in_a_patch(repo_of):
    repo = repo_of({"emptied.py": "x = 1\n", "filled.py": ""})
    found = repo.edit({"emptied.py": "", "filled.py": "y = 1\n"}).review(branch=repo.commit())
    assert [one["hunks"] for one in found["patches"]] == ["@@ -1 +0,0 @@\n-x = 1", "@@ -0,0 +1 @@\n+y = 1"]


def test_a_patch_that_is_too_long_is_counted(repo_of):
    repo = repo_of(FILES).edit({"big.py": "pass\n" * 2000}).replace("cart.py", "return 0", "return 1")
    found = repo.review(branch=repo.commit())
    assert [one["file_path"] for one in found["patches"]] == ["cart.py"]
    assert "No room for the patch of 1 source file. Call git with diff." in found["notices"]


def test_only_problems_leaves_out_all_else_and_does_not_say_that_nothing_changed(repo_of):
    repo = repo_of(FILES).replace("cart.py", "return 0", "return 1")
    assert repo.text(only_problems=True).startswith("No broken references found.")
    found = repo.replace("cart.py", "add_item", "put_item").review(only_problems=True)
    assert (len(found["broken"]), found["change_count"]) == (1, 2)
    assert (found["changes"], found["affected"], found["tests"], found["notices"]) == ([], [], [], [])


def test_rules_that_cannot_run_do_not_pass_for_holding(repo_of):
    (notice,) = repo_of(FILES).edit({".code-moniker.toml": "[[refs\n"}).review()["notices"]
    assert notice.startswith(
        "Some rules were not checked, for 1 mistake in their files. .code-moniker.toml:1"
    )
