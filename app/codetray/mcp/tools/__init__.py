"""The tools. Each turns a request into fields and into text, either of which must serve an agent alone."""

from codetray.mcp.tools import builds, checkouts, jobs, repositories, rules, search, symbols

TOOLS = {
    tool.name: tool
    for module in (search, symbols, rules, repositories, jobs, checkouts, builds)
    for tool in module.TOOLS
}

INSTRUCTIONS = """\
Codetray keeps an index of the user's code.
- To find where something is done or defined, call search_code before reading or grepping files. Pass the \
folder you are working in as repo.
- If that folder is not indexed (see list_repositories), call start_indexing_background. It returns at once, \
and search works as soon as get_job_status says searchable.
- For a file's outline or a name's definitions, call find_symbols. Before changing one, call find_usages.
- Every answer has index.state. Unless it is ready, results may be missing.
- Before changing how code is arranged, call read_view. Afterwards, call check_rules.
- To search, read or build another branch, pass branch. Never check it out: the user's files stay as they are.
- If make answers NOT_ALLOWED, ask the user to allow builds. Do not allow them yourself.
- Call cancel_job only when the user asks for it."""
