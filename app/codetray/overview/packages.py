"""The packages in a folder, as their manifests declare them."""

import posixpath
import re

from codetray.overview.manifests import is_manifest, read_manifest
from codetray.overview.survey import Survey
from codetray.repos.region import parents

_EXTENSION = re.compile(r"(?:\.d)?\.\w+$")
_BUILD_FOLDER = re.compile(r"^(?:dist|build|lib|out)/(?:(?:esm?|cjs|types)/)?")


class Packages:
    """The `manifests` that lie above some of a folder's code, by path. The nearest to the top is first."""

    def __init__(self, survey: Survey) -> None:
        code = [one.path for one in survey.code()]
        folders = {folder for path in code if not survey.is_tooling(path) for folder in parents(path)}
        paths = (one.path for one in survey.files() if is_manifest(one.path))
        self.manifests = {
            path: read_manifest(path, survey.snapshot.stored.text(path) or "")
            for path in sorted(paths, key=lambda path: path.count("/"))
            if posixpath.dirname(path) in folders
        }
        # Of `index.d.ts` and `index.js`, the one with the code comes later.
        self._by_stem = {_EXTENSION.sub("", path): path for path in code}

    def source_of(self, manifest: str, written: str) -> str | None:
        """Return the source of a file that a manifest names, such as `src/cli.ts` for `dist/cli.js`."""
        stem = _EXTENSION.sub("", posixpath.normpath(written))
        stems = (stem, _BUILD_FOLDER.sub("src/", stem), f"src/{stem}", f"{stem}/index")
        paths = (posixpath.join(posixpath.dirname(manifest), one) for one in stems)
        return next(filter(None, map(self._by_stem.get, paths)), None)
