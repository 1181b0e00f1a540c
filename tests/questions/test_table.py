"""The table of tools agrees with the features."""

from codetray.features import all_features
from codetray.mcp.tools.table import TOOLS
from codetray.mcp.tools.tool import QuestionTool


def test_every_feature_has_a_row_and_every_question_a_feature():
    assert {tool.request for tool in TOOLS if isinstance(tool, QuestionTool)} == set(all_features())
