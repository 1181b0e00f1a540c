"""What goes into a frozen build, beyond what PyInstaller finds by following imports, and what stays out."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from codetray.embedding.built_in import BUNDLED, TOKENIZER, WEIGHTS, load
from codetray.graph.dialects import DIALECTS
from codetray.languages.registry import LANGUAGES, READERS
from project import BUILD, ROOT

# A place in the bundle, the file on this machine, and its kind.
Entry = tuple[str, str, str]

HIDDEN_IMPORTS = [
    "chromadb.api.rust",
    "chromadb.telemetry.product.posthog",
    "chromadb_rust_bindings",
    *{language.grammar.partition(":")[0] for language in LANGUAGES if language.grammar},
    *{*READERS.values(), *DIALECTS.values()},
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
    "psutil",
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
    """Each with the folder that it goes in."""
    package = ROOT / "app/codetray"
    own = [path for pattern in ("*.scm", "*.qss") for path in package.rglob(pattern)]
    return [
        *((str(path), str(path.parent.relative_to(package.parent))) for path in own),
        (str(ROOT / "resources"), "codetray/resources"),
        (str(_model()), BUNDLED),
    ]


def in_use(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNUSED.search(Path(entry[0]).as_posix())]


def _model() -> Path:
    """The cache holds links, and a bundle needs the files."""
    files = load()
    for source, name in ((files.weights, WEIGHTS), (files.tokenizer, TOKENIZER)):
        (BUILD / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, BUILD / "model" / name)
    return BUILD / "model"
