"""`codetray check` with no host: everything happens in the command's own process and its children."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from codetray.analysis.filters import path_filter
from codetray.analysis.unmatched_path import unmatched_path
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.rules import ROOT_FILE, CheckedFolder, CheckFolder, CheckOptions, RuleWording
from codetray.graph.graph import Graph
from codetray.repos import git
from codetray.repos.commits import CommitTree
from codetray.repos.decoding import decode
from codetray.repos.folders import existing_folder
from codetray.repos.listing import Tree
from codetray.repos.names import printable
from codetray.repos.refs import Ref, resolve
from codetray.rules import report
from codetray.rules.checker import Checker
from codetray.rules.coverage import is_source
from codetray.rules.files.loading import load, rule_paths
from codetray.rules.files.tables import MAX_FILE_CHARACTERS
from codetray.rules.folder import FolderReader
from codetray.rules.selectors import in_scope
from codetray.rules.trial import is_trial, load_trial
from codetray.system.home import Home
from codetray.system.real_paths import real_path
from codetray.system.settings import load_settings


def check_folder(home: Home, request: CheckFolder, options: CheckOptions) -> CheckedFolder:
    root = existing_folder(request.directory, "directory", "The folder to check")
    size_limit = load_settings(home).max_file_size_kb * 1024
    branch = resolve(root, options.branch) if options.branch else None
    base = None
    if options.base:
        from codetray.service.base_check import Base  # Other checks start sooner without it.

        base = Base.find(root, branch, options)

    def reader(ref: Ref | None) -> FolderReader:
        files = CommitTree(root, ref, while_fetching=lambda: None) if ref else Tree(root)
        return FolderReader(files, size_limit)

    folder = reader(branch)
    keeps = _selection(root, folder.paths, request.path, options.files)
    checker = _checker(root, request, _rule_texts(folder, root, options.rules_file), options.inline_rules)
    selectors = {one.prefix: one for one in checker.book.selectors}.values()

    def is_wanted(path: str, language: str) -> bool:
        """Return whether to parse a file. An excluded one is not checked, but links may pass through it."""
        is_shown = is_source(path, language) and any(in_scope(one, path) for one in selectors)
        return is_shown or language in checker.coverage.languages

    def earlier_graph(ref: Ref) -> Graph:
        earlier = reader(ref)
        parsed = earlier.graph(is_wanted, graph.sources)
        for path, reason in earlier.skipped.items():
            if reason.startswith("unreadable"):  # Its old violations would pass for new ones.
                raise CodetrayError(Code.READ_ERROR, f"At the base, {printable(path)} is {reason}.")
        return parsed

    graph = folder.graph(is_wanted)
    # A violation outside the chosen files still claims its old self, so that a copy of it counts as new.
    checker.check(graph, None if base else keeps)
    found = report.so_far(checker, folder.skipped, keeps)
    if base:
        found = base.without_old(found, checker, graph, keeps, partial(earlier_graph, base.ref))
    wordings = (
        RuleWording(one.id, one.severity, one.text, one.message, one.rationale) for one in checker.rules
    )
    violated = {one.file_path for one in found.violations}
    paths = (path for path in graph.sources.languages if printable(path) in violated)
    texts = {printable(path): graph.sources.text(path) or "" for path in paths}
    return CheckedFolder(found, tuple(wordings), printable(git.prefix(root)), texts)


def _selection(
    root: Path, paths: Sequence[str], typed: str | None, files: Sequence[str]
) -> Callable[[str], bool] | None:
    """Return the test for the files to report on.

    One of the `files` may be missing, since a hook names whatever an edit has touched.
    """
    keeps = path_filter(root, typed)
    if typed and keeps and not any(map(keeps, paths)):
        raise unmatched_path(root, typed, paths)
    if not files:
        return keeps
    named = {Path(real_path(one)) for one in files}
    inside = (one.relative_to(root).as_posix() for one in named if one.is_relative_to(root))
    return set(filter(keeps, inside)).__contains__


def _checker(root: Path, request: CheckFolder, texts: dict[str, str], inline: Sequence[str]) -> Checker:
    if is_trial(request):
        book, rule = load_trial(request, texts, inline)
        return Checker(root, book, (rule,), is_reused=False)
    book = load(texts, inline)
    return Checker(root, book, book.select(request.profile, request.rule, request.severity), is_reused=False)


def _rule_texts(folder: FolderReader, root: Path, rules_file: str | None) -> dict[str, str]:
    """Return the text of each rule file by path.

    A `rules_file` takes the root file's place. Unless it bears that name, it is used without the fragments.
    """
    paths, texts = rule_paths(folder.paths), {}
    if rules_file:
        given = Path(real_path(rules_file))
        name = given.relative_to(root).as_posix() if given.is_relative_to(root) else str(given)
        texts[name] = _read(rules_file)
        paths = [path for path in paths if path != ROOT_FILE] if given.name == ROOT_FILE else []
    return texts | {path: text for path in paths if (text := folder.text(path)) is not None}


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            text = decode(file.read(4 * MAX_FILE_CHARACTERS + 4))
    except OSError as error:
        raise invalid("rules", f"Cannot read the rule file {path}: {error.strerror}") from None
    if text is None:
        raise invalid("rules", f"The rule file {path} is not text")
    return text
