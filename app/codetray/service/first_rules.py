"""`codetray rules init`, which needs no host."""

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.first_rules import NOTHING_TO_PROPOSE, FirstRules
from codetray.overview.first_rules.proposal import propose
from codetray.repos.folders import existing_folder
from codetray.repos.listing import Tree
from codetray.rules.coverage import is_source
from codetray.rules.folder import FolderReader
from codetray.service.rule_file import create_rule_file, require_no_rule_file
from codetray.system.home import Home
from codetray.system.settings import load_settings


def write_first_rules(home: Home, directory: str) -> FirstRules:
    root = existing_folder(directory, "directory", "The folder")
    require_no_rule_file(root)
    graph = FolderReader(Tree(root), load_settings(home).max_file_size_kb * 1024).graph(is_source)
    (proposed,) = (one for batch in propose(root, graph) for one in batch.items)
    if not proposed.rules:
        raise CodetrayError(Code.INVALID_STATUS, f"{NOTHING_TO_PROPOSE} Nothing was written.")
    create_rule_file(root, proposed.text)
    return proposed
