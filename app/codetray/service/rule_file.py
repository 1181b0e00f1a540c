"""Creating a repository's rule file, and adding to it. Nowhere else does Codetray write in a repository."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from codetray.contract.base import Caller
from codetray.contract.code_map import AddRule
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.first_rules import CreateRuleFile
from codetray.contract.host import Done
from codetray.contract.rules import ROOT_FILE
from codetray.editors.attempts import describe_error
from codetray.editors.disk import FileChangedError, OriginalFile
from codetray.editors.syntax import UneditableError
from codetray.editors.text import SettingsText
from codetray.repos.folders import is_available
from codetray.rules.files.loading import load
from codetray.service import scope
from codetray.storage.catalog import Catalog

_NEW_FILE_MODE = 0o644


@dataclass
class RuleFileHandlers:
    catalog: Catalog

    def add(self, request: AddRule, caller: Caller) -> Done:
        root = self._root(request.repo_path)
        file = root / ROOT_FILE
        try:
            original = OriginalFile.of(file)
            if not original.target.is_relative_to(root):
                raise UneditableError("it is a link to a file outside the repository")
            original.check_writable()
            before = SettingsText.decode(file, original.data)
            after = replace(before, text=_with_rule(before.text, request.text))
            original.replace(after.data, _NEW_FILE_MODE if original.data is None else original.mode)
        except (UneditableError, OSError) as error:
            raise CodetrayError(
                Code.NOT_ALLOWED, f"The rule was not added. {describe_error(file, error)}"
            ) from error
        except FileChangedError:
            raise CodetrayError(Code.INVALID_STATUS, f"{file} has just changed. Try again.") from None
        return Done(f"The rule is now in {ROOT_FILE}. To take it back, delete it there.")

    def create(self, request: CreateRuleFile, caller: Caller) -> Done:
        create_rule_file(self._root(request.repo_path), request.text)
        return Done(f"The rules are now in {ROOT_FILE}. Delete there any that you do not mean.")

    def _root(self, repo_path: str) -> Path:
        root = Path(scope.registered(self.catalog, repo_path, None)[0].path)
        # A repository with rules to add is not empty, so an empty folder is a drive that is not there.
        if not is_available(root, was_mount_point=True):
            raise CodetrayError(Code.FILE_NOT_FOUND, f"Nothing was written, because {root} is missing.")
        return root


def require_no_rule_file(root: Path) -> None:
    if os.path.lexists(file := root / ROOT_FILE):
        message = f"{file} exists already, and was left as it is. To start anew, move it away first."
        raise CodetrayError(Code.INVALID_STATUS, message)


def create_rule_file(root: Path, text: str) -> None:
    require_no_rule_file(root)
    file = root / ROOT_FILE
    try:
        absent = OriginalFile(file, None, _NEW_FILE_MODE)
        absent.check_writable()
        absent.replace(text.encode(), _NEW_FILE_MODE)
    except (UneditableError, OSError) as error:
        raise CodetrayError(
            Code.NOT_ALLOWED, f"Nothing was written. {describe_error(file, error)}"
        ) from error
    except FileChangedError:
        raise CodetrayError(Code.INVALID_STATUS, f"Another program has just made {file}.") from None


def _with_rule(text: str, rule: str) -> str:
    """Return a rule file with a rule at its end, or raise unless that adds the rule and changes no other."""
    added, before = load({ROOT_FILE: rule}), load({ROOT_FILE: text})
    if added.problems or len(added.rules) != 1:
        raise invalid(
            "text", f"That is not one rule. {' '.join(one.message for one in added.problems)}".strip()
        )
    if taken := added.rules.keys() & before.rules.keys():
        raise UneditableError(f"it has a rule named {min(taken)} already")
    newline = "\r\n" if "\r\n" in text else "\n"
    gap = newline * (bool(text) + (text[-1:] not in ("", "\n")))
    whole = text + gap + rule.replace("\n", newline)
    after = load({ROOT_FILE: whole})
    if after.rules.keys() != before.rules.keys() | added.rules.keys():
        errors = (one for one in after.problems if one.severity == "error")
        if first := next(errors, None):
            raise UneditableError(first.message.removesuffix("."), first.line)
        raise UneditableError("its rules would change")
    return whole
