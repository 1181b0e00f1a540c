"""The ls tool, compared with GNU ls behind a real shell."""

import os
import subprocess
import time

import pytest

from codetray.checkouts import ls
from codetray.checkouts.ls import list_files
from codetray.contract.errors import Code, CodetrayError
from tests.support.repos import write

NAMES = ["Zed", "a..b", "two words.txt", ".hidden", "-dash", "é.py", "[id].tsx", "i.tsx", "star*", "run.sh"]
SIZES = [0, 1023, 1024, 1025, 10_137, 10_240, 10_241, 1024**2 - 1, 5 * 1024**3 + 1]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("listed")
    tree = write(root / "tree", {name: "x" * 700 * (number % 4) for number, name in enumerate(NAMES)})
    write(tree, {"src/main.py": "", "src/deep/util.py": "x", "src/.cache/x.py": "", "my docs/a.md": ""})
    (tree / "empty").mkdir()
    (tree / "run.sh").chmod(0o4755)
    os.mkfifo(tree / "pipe")
    for link, target in {"to-src": "src", "to-run": "run.sh", "broken": "gone"}.items():
        (tree / link).symlink_to(target)
    for number, name in enumerate(NAMES):
        os.utime(tree / name, (0, time.time() // 1 - (number // 2 - 1) * 70 * 86_400))
    for size in SIZES:
        os.truncate(write(root / "sizes", {str(size): ""}) / str(size), size)
    return root


@pytest.mark.skipif(subprocess.run(["ls", "--version"], capture_output=True).returncode, reason="No GNU ls")
@pytest.mark.parametrize(
    "args",
    [
        *[
            "",
            "-R",
            "-lAR",
            "-d",
            "-ld .",
            "-lh sizes",
            "-lhS sizes/*",
            "tree -a",
            "tree sizes",
            "tree/empty",
        ],
        *(f"-{flags} tree" for flags in ["l", "la", "A", "aA", "Aa", "t", "tr", "S", "Sr", "tS", "St", "r"]),
        *(f"-{flags} tree" for flags in ["1", "l1", "F", "lF", "lah", "aR", "Rr", "dR", "ltrhAF"]),
        *(f"{flags} tree/to-src{end}" for flags in ["", "-l", "-F", "-d", "-dF", "-R"] for end in ["", "/"]),
        "-l tree/Zed tree/src tree/empty tree/broken",
        "-R tree/src/ tree/empty",
        "tree/gone tree/src tree/Zed/",
        "'tree/two words.txt' tree/my\\ docs tree/a..b",
        "-la tree/src/deep/..",
        *[
            "tree/*",
            "-d tree/.h*",
            "-d tree/*/",
            "*/*/*.py",
            "tree/?.tsx",
            "tree/[id].tsx",
            "'tree/[id].tsx'",
        ],
        *[
            "-d tree/[^a-s]*",
            "tree/'star*'",
            "'tree/my docs'/*",
            "tree/'['*",
            "*/src/main.py",
            "tree/src/**/*.py",
        ],
    ],
)
def test_output_is_that_of_gnu_ls(root, args):
    gnu = subprocess.run(
        ["bash", "-O", "globstar", "-c", f"ls {args} 2>&1"],
        cwd=root,
        env={name: os.environ[name] for name in ("PATH", "TZ") if name in os.environ} | {"LC_ALL": "C"},
        stdout=subprocess.PIPE,
    )
    assert list_files(root, args) == gnu.stdout.decode()


def test_a_name_may_look_like_a_flag(root):
    assert list_files(root / "tree", "-- -dash") == list_files(root / "tree", "*dash") == "-dash\n"


def test_an_absolute_path_inside(root):
    assert list_files(root, f"{root}/tree/src/m*") == f"{root}/tree/src/main.py\n"


def test_a_name_that_is_not_utf8(tmp_path):
    assert list_files(write(tmp_path, {os.fsdecode(b"caf\xe9"): ""}), "") == "caf\\xe9\n"


def test_a_link_that_leads_outside_is_shown_but_not_followed(tmp_path):
    write(tmp_path, {"other/foreign": "", "repo/a": ""})
    (tmp_path / "repo/out").symlink_to("../other")
    assert list_files(tmp_path / "repo", "*") == "a\nout\n"
    assert list_files(tmp_path / "repo", "-lRF").endswith(" out -> ../other\n")
    for args in ("out", "-l out/", "out/*", "../*", "/*"):
        with pytest.raises(CodetrayError, match="leads outside"):
            list_files(tmp_path / "repo", args)


@pytest.mark.parametrize(
    ("args", "code", "named"),
    [
        ("--color=auto", Code.VALIDATION_ERROR, "--color=auto"),
        ("-laL", Code.VALIDATION_ERROR, "-L"),
        ("-l | wc", Code.VALIDATION_ERROR, "'|'"),
        ("gone", Code.FILE_NOT_FOUND, "'gone'"),
        ("''", Code.VALIDATION_ERROR, "''"),
        ("*.rs", Code.FILE_NOT_FOUND, "'*.rs'"),
    ],
)
def test_refusals_name_their_cause(root, args, code, named):
    with pytest.raises(CodetrayError) as refusal:
        list_files(root, args)
    assert refusal.value.code == code
    assert named in refusal.value.message


@pytest.mark.parametrize(
    ("limit", "args"), [("_MAX_CHARACTERS", "-R"), ("_MAX_NAMES", "-R"), ("_MAX_NAMES", "**")]
)
def test_a_long_listing_stops_and_says_so(root, monkeypatch, limit, args):
    monkeypatch.setattr(ls, limit, 20)
    *listed, last = list_files(root, args).splitlines()
    assert len(listed) < 20
    assert "stops here" in last
