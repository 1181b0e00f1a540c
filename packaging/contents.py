"""The modules and files that a frozen build needs beyond those that imports lead to, and those left out."""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from codetray.embedding.built_in import BUNDLED, TOKENIZER, WEIGHTS, load
from codetray.languages.registry import LANGUAGES
from project import BUILD, ROOT, SYSTEM

# An entry is a place in the bundle, the file on this machine, and its kind.
Entry = tuple[str, str, str]

_PACKAGE = ROOT / "app/codetray"

# Languages and features are found by listing their packages, so no import statement leads to them.
OWN_MODULES = sorted(
    ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in _PACKAGE.rglob("*.py")
    if path.name != "__main__.py"
)

HIDDEN_IMPORTS = [
    "chromadb.api.fastapi",
    "chromadb.api.rust",
    "chromadb.telemetry.product.posthog",
    "chromadb_rust_bindings",
    *{language.grammar.partition(":")[0] for language in LANGUAGES if language.grammar},
    *OWN_MODULES,
]

EXCLUDED_MODULES = [
    # Optional parts of our dependencies.
    "hf_xet",
    "httptools",
    "kubernetes",
    "uvloop",
    "watchfiles",
    "websockets",
    "PySide6.QtNetwork",
    # Tools of the build, which optional imports would pull in.
    "PIL",
    "hypothesis",
    "mypy",
    *["psutil"] * (SYSTEM == "linux"),
    "pytest",
    "setuptools",
    "tkinter",
    # It is under the GPL, and nothing here reads a line.
    "readline",
]

# Qt's plugins for screens and formats that the app never meets, and the libraries that only they load.
_UNUSED = re.compile(
    r"""PySide6/(Qt/)?(translations/|plugins/(egldeviceintegrations|generic|networkinformation|tls)/)
      | libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|gtk3|pdf|tiff|webp|jpeg|gif|tga|wbmp)\.
      | Qt6(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard)|virtualkeyboard|opengl32sw
      | libonnxruntime\.so""",
    re.VERBOSE,
)


def data_files() -> list[tuple[str, str]]:
    """Return the data files, each with the folder of the bundle that it goes in."""
    own = [path for pattern in ("*.scm", "*.qss") for path in _PACKAGE.rglob(pattern)]
    return [
        *((str(path), str(path.parent.relative_to(_PACKAGE.parent))) for path in own),
        (str(ROOT / "resources"), "codetray/resources"),
        (str(_model()), BUNDLED),
    ]


def private_copies(binaries: Iterable[Entry]) -> list[Entry]:
    """Return the copies of a library that PyInstaller took for one and the same, since they share a name.

    Several wheels for Windows each bring a C++ runtime, and each looks for it only in its own `.libs` folder.
    """
    taken = {Path(place) for place, _, _ in binaries}
    names = {place.name for place in taken}
    packages = Path(sysconfig.get_path("platlib"))
    copies = (file.relative_to(packages) for file in packages.glob("*.libs/*.dll") if file.name in names)
    return [(str(place), str(packages / place), "BINARY") for place in copies if place not in taken]


def in_use(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNUSED.search(Path(entry[0]).as_posix())]


def stripped(binary: Entry) -> Entry:
    """Return a copy of one of Python's own libraries without its debug symbols, and any other as it is.

    On Linux, a Python built from source has megabytes of them. Stripping can break a wheel's library.
    """
    place, source, kind = binary
    if SYSTEM != "linux" or kind == "SYMLINK" or not re.search(r"^libpython|(^|/)lib-dynload/", place):
        return binary
    copy = BUILD / "stripped" / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-debug", "-o", copy, source], check=True)
    return place, str(copy), kind


def _model() -> Path:
    """Copy the model's files into a folder and return it. The cache holds only links to them."""
    files = load()
    for source, name in ((files.weights, WEIGHTS), (files.tokenizer, TOKENIZER)):
        (BUILD / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, BUILD / "model" / name)
    return BUILD / "model"
