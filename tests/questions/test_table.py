"""The table of tools agrees with the features."""

import pytest

from codetray.contract.code_map import DraftBan, ListArrowLines, MapCode
from codetray.contract.first_rules import DraftFirstRules
from codetray.contract.names import LookUpName
from codetray.contract.symbols import FindSymbols
from codetray.features import all_features
from codetray.mcp.tools.table import TOOLS
from codetray.mcp.tools.tool import CommandSpec, QuestionTool


def test_every_feature_has_a_row_and_every_question_a_feature():
    for_the_window = {DraftBan, DraftFirstRules, ListArrowLines, LookUpName, MapCode}
    assert {tool.request for tool in TOOLS if isinstance(tool, QuestionTool)} == set(
        all_features()
    ) - for_the_window


def test_a_command_cannot_take_an_argument_that_its_request_lacks():
    with pytest.raises(TypeError, match="takes pth, which its request lacks"):
        QuestionTool("list", "", FindSymbols, str, CommandSpec("list", "", positional="pth"))
