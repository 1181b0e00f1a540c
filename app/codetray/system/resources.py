"""Icons and other files that ship with the app."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def resource(name: str) -> Path:
    """Return the path of a file that ships with the app.

    A wheel carries `resources/` inside the package; a checkout has it at the top.
    """
    packaged = _PACKAGE / "resources"
    return (packaged if packaged.is_dir() else _PACKAGE.parent.parent / "resources") / name
