"""search_code: its modes, filters, paging and size."""

import json

import pytest

from tests.support import repos

OPERATORS = {
    "io/stream.cpp": "Stream& operator<<(Stream& out, int value) {\n  return out;\n}\n",
    "io/notes.txt": 'Written in C++ for 100% speed.\nSELECT * FROM t WHERE "a" NEAR(b)\nleft => right\n',
    "io/plain.c": "int c(int c) {\n  return c;\n}\n",
    "app/[id]/page.tsx": "export function Page() {\n  return null;\n}\n",
    "slow.txt": "a" * 1500 + "!\n",
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("repos")
    long = {f"long{n}.py": f"def lengthy_{n}():\n" + f"    print('lengthy {n}')\n" * 55 for n in range(30)}
    return {
        "shop": repos.git_repo(root / "shop", repos.SHOP),
        "odd": repos.write(root / "odd", OPERATORS),
        "many": repos.write(root / "many", repos.generated("many", 12) | long),
    }


@pytest.fixture(scope="module")
def agent(shared_app, folders):
    agent = shared_app.agent()
    for job_id in [agent.start(folder) for folder in folders.values()]:
        agent.wait(job_id)
    return agent


def test_a_result_is_the_files_text_at_those_lines(agent, folders):
    found = agent.search("how are passwords hashed")
    best = found["results"][0]
    assert (best["repo"], best["file_path"], best["symbol"]) == (
        "shop",
        "shop/auth/hashing.py",
        "hash_password",
    )
    for result in found["results"]:
        lines = (folders[result["repo"]] / result["file_path"]).read_text().split("\n")
        assert result["content"] == "\n".join(lines[result["start_line"] - 1 : result["end_line"]])
    scores = [result["score"] for result in found["results"]]
    assert scores == sorted(scores, reverse=True)


def test_the_answer_describes_its_index(agent, folders):
    commit = repos.git(folders["shop"], "rev-parse", "HEAD")
    expected = {"state": "ready", "commit": commit, "pending_files": 0, "job_id": None, "semantic": True}
    assert agent.search("tax", repo="shop")["index"] == expected
    assert agent.search("tax", repo="shop", mode="keyword")["index"] == expected | {"semantic": False}


def test_the_text_serves_an_agent_alone(agent):
    text = agent.raw("search_code", query="total_with_tax", limit=1).content[0].text
    assert text.startswith("1. [shop] shop/billing/invoice.py:8-10 total_with_tax\ndef total_with_tax(")
    assert "index: ready" in text


@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
def test_vectors_find_what_shares_no_word_with_the_question(agent, mode):
    assert agent.paths("outgoing email", repo="shop", mode="keyword") == []
    assert agent.paths("outgoing email", repo="shop", mode=mode)[0] == "mailer/send.go"


@pytest.mark.parametrize("query", ["hash_password", "hashing.hash_password", "hash_password()"])
@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_an_identifier_finds_its_definition_first(agent, query, mode):
    assert agent.search(query, mode=mode)["results"][0]["symbol"] == "hash_password"


def test_words_match_across_spellings(agent):
    assert agent.paths("adding to carts", mode="keyword")[0] == "web/cart.ts"


def test_tests_come_after_the_code_unless_they_are_asked_for(agent):
    assert agent.paths("salted password", repo="shop")[0] == "shop/auth/hashing.py"
    assert agent.paths("test that the password is salted", repo="shop")[0] == "tests/test_hashing.py"


def test_text_mode_is_exact(agent):
    (result,) = agent.search("sum(invoice.lines) * (1", mode="text")["results"]
    assert (result["file_path"], result["end_line"]) == ("shop/billing/invoice.py", 10)
    assert agent.paths("SUM(invoice", mode="text") == []


def test_regex_mode_works_by_lines(agent):
    found = agent.search(r"^def \w+_password\(.*:$", mode="regex")["results"]
    assert [result["symbol"] for result in found] == ["hash_password", "verify_password"]


def test_a_regex_that_would_backtrack_forever_is_answered(agent):
    assert agent.paths("^(a+)+$", mode="regex", repo="odd") == []
    assert agent.paths("^(a|aa)+!$", mode="regex", repo="odd") == ["slow.txt"]


@pytest.mark.parametrize(("pattern", "cause"), [("(open", "missing )"), ("a(?=b)", "no look-around")])
def test_a_bad_regex_names_its_fault(agent, pattern, cause):
    error = agent.error("search_code", query=pattern, mode="regex")
    assert error["code"] == "VALIDATION_ERROR"
    assert cause in error["message"]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("operator<<", "io/stream.cpp"),
        ("C++", "io/notes.txt"),
        ("NEAR(", "io/notes.txt"),
        ('"a" NEAR(b', "io/notes.txt"),
        ("100%", "io/notes.txt"),
        ("%", "io/notes.txt"),
        ("*", "io/notes.txt"),
        ("=>", "io/notes.txt"),
        ("'; DROP TABLE files; -- speed", "io/notes.txt"),
    ],
)
def test_query_text_is_never_syntax(agent, query, path):
    assert agent.paths(query, repo="odd")[0] == path


def test_a_pasted_traceback_finds_its_function(agent):
    traceback = (
        "Traceback (most recent call last):\n"
        '  File "/srv/shop/billing/invoice.py", line 10, in total_with_tax\n'
        "    return sum(invoice.lines) * (1 + rate)\n"
        "TypeError: unsupported operand type(s) for +: 'int' and 'str'\n"
    )
    assert agent.search(traceback)["results"][0]["symbol"] == "total_with_tax"
    assert agent.error("search_code", query=traceback * 200)["code"] == "LIMIT_EXCEEDED"


@pytest.mark.parametrize("mode", ["hybrid", "semantic", "regex"])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"language": "Go"}, {"mailer/send.go"}),
        ({"language": ".TS"}, {"web/cart.ts"}),
        ({"language": "py", "path": "tests"}, {"tests/test_hashing.py"}),
        ({"path": "shop/"}, {"shop/auth/hashing.py", "shop/billing/invoice.py"}),
        ({"path": "./web/cart.ts"}, {"web/cart.ts"}),
        ({"path": "*.{go,md}"}, {"mailer/send.go", "README.md"}),
        ({"path": "shop/**/inv*.py"}, {"shop/billing/invoice.py"}),
        ({"path": "shop/*.py"}, set()),
        ({"path": "sho"}, set()),
    ],
)
def test_filters(agent, mode, filters, expected):
    assert set(agent.paths("a", repo="shop", mode=mode, **filters)) == expected


def test_a_narrow_filter_in_a_large_repository_still_uses_vectors(agent):
    found = agent.search("money transfer", repo="many", path="pkg0/module_3.py", mode="semantic")
    assert found["index"]["semantic"]
    assert [result["file_path"] for result in found["results"]] == ["pkg0/module_3.py"] * 10


def test_a_path_may_be_absolute_or_hold_brackets(agent, folders):
    assert agent.paths("page", path="app/[id]/page.tsx") == ["app/[id]/page.tsx"]
    assert agent.paths("cart", path=str(folders["shop"] / "web")) == ["web/cart.ts"]


def test_a_filter_that_fits_nothing_says_so(agent):
    assert agent.search("a", path="nowhere")["notices"][0].startswith("No indexed file matches path nowhere.")
    assert "Unknown language: klingon" in agent.error("search_code", query="a", language="klingon")["message"]


def test_repo_is_a_name_or_any_path_inside(agent, folders):
    found = agent.search("function", repo=str(folders["shop"] / "web/cart.ts"), branch="main")
    assert {result["repo"] for result in found["results"]} == {"shop"}
    assert agent.error("search_code", query="a", repo=f"{folders['shop']}-other")["code"] == "REPO_NOT_FOUND"
    assert agent.error("search_code", query="a", repo="shop", branch="next")["code"] == "GIT_ERROR"


@pytest.mark.parametrize("mode", ["hybrid", "text"])
def test_a_cursor_alone_continues_the_same_question(agent, mode):
    scope = {"repo": "many", "path": "pkg0", "language": "python", "mode": mode}
    page = agent.search("ledger", limit=7, **scope)
    paged = page["results"]
    for _ in range(2):
        page = agent.call("search_code", cursor=page["next_cursor"])
        paged += page["results"]
    assert paged == agent.search("ledger", limit=21, **scope)["results"]


@pytest.mark.parametrize(
    "other",
    [
        {"query": "x"},
        {"repo": "shop"},
        {"path": "a"},
        {"language": "go"},
        {"mode": "text"},
        {"project_id": "p"},
    ],
)
def test_a_cursor_with_another_filter_is_an_error(agent, other):
    cursor = agent.search("ledger", repo="many")["next_cursor"]
    assert agent.error("search_code", cursor=cursor, **other)["code"] == "STALE_CURSOR"
    assert agent.search("ledger", repo="many", mode="hybrid", cursor=cursor)["results"]


def test_a_mangled_cursor_is_refused(agent):
    cursor = agent.search("ledger")["next_cursor"]
    for mangled in (cursor[:-6], "nonsense", "é"):
        assert agent.error("search_code", cursor=mangled)["message"].startswith("Invalid cursor")


def test_a_long_query_has_a_short_cursor(agent):
    first = agent.search("ledger " + " ".join(f"w{n * 7919:x}" for n in range(100)) * 20, repo="many")
    assert len(first["next_cursor"]) < 1000
    assert agent.call("search_code", cursor=first["next_cursor"])["results"][0] not in first["results"]


def test_repositories_page_too(agent):
    first = agent.call("list_repositories", limit=2)
    second = agent.call("list_repositories", cursor=first["next_cursor"])
    assert [one["name"] for one in first["repositories"] + second["repositories"]] == ["many", "odd", "shop"]
    assert second["next_cursor"] is None


def test_lower_results_lose_their_content_before_any_is_dropped(agent):
    reply = agent.raw("search_code", query="lengthy", repo="many", limit=30)
    results = reply.structured_content["results"]
    assert len(json.dumps(reply.structured_content)) < 16_000
    assert len(reply.content[0].text) < 16_000
    assert len(results) == 30
    has_content = [bool(result["content"]) for result in results]
    assert has_content[0]
    assert not has_content[-1]
    assert has_content == sorted(has_content, reverse=True)
    assert "Cut to fit" in reply.content[0].text
    assert "Cut to fit" in reply.structured_content["notices"][0]
