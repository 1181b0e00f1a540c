"""A path in a command that a message suggests can be typed as it stands."""

import subprocess
import sys

import pytest

from codetray.system.shell import typed_path


@pytest.mark.parametrize(
    ("path", "system", "expected"),
    [
        ("/code/shop", "linux", "/code/shop"),
        ("/my code/$shop", "darwin", "'/my code/$shop'"),
        (r"C:\code\shop", "win32", r'"C:\code\shop"'),
        ("D:\\", "win32", r'"D:\."'),
        (r"C:\$(calc)'s", "win32", r"'C:\$(calc)''s'"),
    ],
)
def test_a_path_is_quoted_for_the_systems_shells(path, system, expected):
    assert typed_path(path, system) == expected


def test_this_systems_shell_reads_it_back(tmp_path):
    path = str(tmp_path / "R&D's (old) code")
    (script := tmp_path / "echo.py").write_text("import sys; print(sys.argv[1:])")
    line = " ".join(map(typed_path, [sys.executable, str(script), path]))
    assert subprocess.check_output(line, shell=True, text=True) == f"{[path]}\n"
