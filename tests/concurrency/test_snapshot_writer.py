"""Only `indexing/sync.py` writes a snapshot's state."""

import ast
import re
from pathlib import Path

import pytest

import codetray

ROOT = Path(codetray.__file__).parent
STATE_COLUMNS = "branch|commit_id|mount_point|git_refusal|complete|abandoned_at|pending_files"
WRITES_STATE = re.compile(
    rf"\bINTO\s+snapshots\b|\bUPDATE\s+snapshots\b.*\b({STATE_COLUMNS})\s*=", re.IGNORECASE | re.DOTALL
)


def ways_of_writing(source):
    """Return "import" if the source imports the state's setters, and "sql" if it has such a statement."""
    ways = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
            if any("snapshot_state" in name.split(".") for name in names):
                ways.add("import")
        elif isinstance(node, ast.Constant) and WRITES_STATE.search(str(node.value)):
            ways.add("sql")
    return ways


def test_sync_is_the_only_writer():
    writers = {
        path.relative_to(ROOT).as_posix(): ways
        for path in ROOT.rglob("*.py")
        if (ways := ways_of_writing(path.read_text(encoding="utf-8")))
    }
    assert writers == {"indexing/sync.py": {"import"}, "storage/snapshot_state.py": {"sql"}}


@pytest.mark.parametrize(
    ("source", "ways"),
    [
        ("from codetray.storage import snapshots, snapshot_state as state", {"import"}),
        ("def late():\n    from ..storage.snapshot_state import set_pending", {"import"}),
        ("import codetray.storage.snapshot_state", {"import"}),
        ("db.execute('update snapshots set used_at = 1, complete = 1')", {"sql"}),
        ("db.execute('REPLACE INTO snapshots VALUES (?)')", {"sql"}),
        ("db.execute('UPDATE snapshots SET used_at = ? WHERE id = ?')", set()),
    ],
)
def test_each_way_of_writing_is_found(source, ways):
    assert ways_of_writing(source) == ways
