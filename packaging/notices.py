"""The licences of everything in a bundle, gathered into one file."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from codetray.embedding.built_in import REPOSITORY
from project import LICENSES, NAME, ROOT

_LICENSE_FILE = re.compile(
    r"(licen[cs]e|copying|notice|thirdpartynotices)[^/]*$(?<!\.py)(?<!\.pyc)", re.IGNORECASE
)
# These wheels name no licence, so it is given as their repositories state it.
_UNDECLARED = {"tokenizers": ["Apache-2.0, below."]}
_QT = (
    "Qt and PySide6 are used, unmodified, under the LGPL 3 below. Their source is at https://code.qt.io.\n"
    "They are separate shared libraries, which you may replace in an installed copy or in a new build."
)


def write_notices(binaries: Iterable[str]) -> None:
    sections = {
        "Codetray": _read(ROOT / "LICENSE"),
        f"Python {sys.version.split()[0]}": _python_license(),
        "Qt": _QT,
        f"The model {REPOSITORY}": "Derived from sentence-transformers/all-MiniLM-L6-v2. Apache-2.0, below.",
        **dict(sorted(_python_packages(NAME, set()))),
        **dict(_system_packages(binaries)),
        **{path.stem: _read(path) for path in sorted((ROOT / "packaging/licenses").iterdir())},
    }
    rule = "=" * 79
    text = "\n\n".join(f"{rule}\n{title}\n{rule}\n\n{body.strip()}" for title, body in sections.items())
    LICENSES.write_text(text + "\n", encoding="utf-8")


def _python_packages(name: str, seen: set[str], extras: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
    """Find all the packages that `name` depends on, however indirectly."""
    for requirement in map(Requirement, metadata.requires(name) or ()):
        marker = requirement.marker
        if str(requirement) in seen or (
            marker and not any(marker.evaluate({"extra": one}) for one in ("", *extras))
        ):
            continue
        seen.add(str(requirement))
        package = metadata.distribution(requirement.name)
        texts = [
            _read(Path(str(file.locate()))) for file in package.files or () if _LICENSE_FILE.match(file.name)
        ]
        yield f"{package.name} {package.version}", "\n\n".join(texts) or _declared_license(package)
        yield from _python_packages(requirement.name, seen, requirement.extras)


def _declared_license(package: metadata.Distribution) -> str:
    """Return the licence that a wheel's metadata names, for a wheel that carries no text of it."""
    fields = package.metadata
    named = [
        *fields.get_all("License-Expression", []),
        *fields.get_all("License", []),
        *(one for one in fields.get_all("Classifier", []) if one.startswith("License")),
    ]
    named = named or _UNDECLARED.get(package.name, [])
    if not named:
        sys.exit(f"{package.name} declares no licence, so it cannot be shipped.")
    return "\n".join([*named, *fields.get_all("Author", []), *fields.get_all("Project-URL", [])])


def _system_packages(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Find the packages whose libraries a Linux bundle takes from the machine that builds it."""
    names = sorted({Path(path).name for path in binaries if path.startswith(("/lib", "/usr/lib"))})
    if not names or not shutil.which("dpkg-query"):
        return
    search = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
    owners = subprocess.run(search, capture_output=True, text=True, check=False).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            yield f"System library {package}", _read(notice)


def _python_license() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(_read(place / "LICENSE.txt") for place in places if (place / "LICENSE.txt").exists())


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
