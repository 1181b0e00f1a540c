"""The table of tools, from which the MCP server and the command line are both built."""

from codetray.contract.builds import GetToolchain, Make
from codetray.contract.checkouts import ListFiles, ReadFile, RunGit
from codetray.contract.jobs import CancelJob, GetJob, ListJobs, StartIndexing
from codetray.contract.overview import GetOverview, overview_text
from codetray.contract.read_symbol import ReadSymbol, symbol_text
from codetray.contract.repos import DescribeDirectory, ListRepositories
from codetray.contract.review import ReviewChanges, review_text
from codetray.contract.rule_text import counted_report_text, views_text
from codetray.contract.rules import CHECK_SECONDS, MAX_PAGE, CheckRules, ReadView
from codetray.contract.search import SearchCode, results_preview, results_text
from codetray.contract.symbols import MAX_LISTED, FindSymbols, FindUsages, symbols_text, usages_text
from codetray.mcp.tools import builds, checkouts, jobs, repositories, rules, search, symbols
from codetray.mcp.tools.tool import CommandSpec, QuestionTool, Tool

TOOLS: list[QuestionTool | Tool] = [
    QuestionTool(
        "search_code",
        "Use instead of grep. To find where something is done, ask in words or give an identifier: you get "
        "the best definitions with their text, and limit=3 is often enough. To find the code to fix, paste "
        "the whole bug report or stack trace. To list every match, give mode text, regex or pattern with "
        "output=lines. scope=source skips tests and docs. Without repo, searches all repositories.",
        SearchCode,
        results_text,
        CommandSpec("search", "search the indexed code", "query", joins_words=True, text=results_preview),
        shorten=search.without_lower_content,
        is_main=True,
    ),
    QuestionTool(
        "find_symbols",
        "Find where a name is defined (exact, then prefix, then fuzzy), or give path alone for the outline "
        "of a file or folder.",
        FindSymbols,
        symbols_text,
        CommandSpec(
            "symbols",
            "find definitions by name, or list them",
            "name",
            limit=lambda request: None if request.name else MAX_LISTED,
        ),
    ),
    QuestionTool(
        "find_usages",
        "Before you rename, delete or change something, list its uses without grep's namesakes: callers, "
        "importers and implementers (output=lines is shortest). possible uses match only by name; mentions "
        "are the other lines that spell it. With to, trace how one function comes to call another.",
        FindUsages,
        usages_text,
        CommandSpec("usages", "list who uses a definition, or what it uses", "symbol"),
        is_main=True,
    ),
    QuestionTool(
        "read_symbol",
        "Read a function or class by name instead of opening its file: the whole definition with its "
        "callers, callees, tests and the rules that cover it. Call this before you edit it.",
        ReadSymbol,
        symbol_text,
        CommandSpec("show", "show a definition with its callers, callees, tests and rules", "symbol"),
        shorten=symbols.with_content_that_fits,
        is_main=True,
    ),
    QuestionTool(
        "get_overview",
        "Start here in an unfamiliar repository or folder: what it is, its folders and how they depend on "
        "each other, its entry points and its most-used definitions.",
        GetOverview,
        overview_text,
        CommandSpec("overview", "show what a repository or a folder is made of", "path"),
        is_main=True,
    ),
    QuestionTool(
        "review_changes",
        "Call after editing, or to review a commit or branch (as branch): the changed definitions, their "
        "users elsewhere, the references and calls that broke, new rule violations, and the tests to run. "
        "A commit or branch comes with its patches, so git show is seldom needed.",
        ReviewChanges,
        review_text,
        CommandSpec("review", "show what a change touches, what it breaks, and which tests to run", "base"),
        is_main=True,
    ),
    QuestionTool(
        "check_rules",
        "Find what breaks the repository's architecture rules, or list them. Or try a rule that is in no "
        "file: expr=\"source.path ~ 'web/**' => NOT target.path ~ 'db/**'\". A rule applied to 0 checked "
        f"nothing. Takes up to {CHECK_SECONDS} s.",
        CheckRules,
        counted_report_text,
        shorten=rules.short_report,
    ),
    QuestionTool(
        "read_view",
        "Read the architecture: boundaries, gotchas, their code, and whether their rules hold. "
        f"Takes up to {CHECK_SECONDS} s.",
        ReadView,
        views_text,
        CommandSpec(
            "view", "read a view of the architecture, or list them", "view", limit=lambda _: MAX_PAGE
        ),
        shorten=rules.short_views,
    ),
    Tool(
        "list_repositories",
        "List the indexed repositories, with their paths, projects and how fresh each index is.",
        ListRepositories,
        repositories.list_repositories,
    ),
    Tool(
        "set_working_directory",
        "Say which folder you are working in. Returns its project and repository, and remembers the folder "
        "for this session if the connection has one.",
        DescribeDirectory,
        repositories.set_working_directory,
        effect="adds",
    ),
    Tool(
        "start_indexing_background",
        "Index a folder in the background and return a job_id at once. Indexing it again touches only what "
        "changed. Three jobs run at a time and others wait; a repeated request returns the job under way.",
        StartIndexing,
        jobs.start_indexing_background,
        effect="adds",
    ),
    Tool(
        "get_job_status",
        "Get a job's status, phase, counts, skipped files and time left. Keyword search covers every file "
        "once searchable is true; completed means that the vectors are there too.",
        GetJob,
        jobs.get_job_status,
    ),
    Tool("list_background_jobs", "List indexing jobs, newest first.", ListJobs, jobs.list_background_jobs),
    Tool(
        "cancel_job",
        "Cancel a pending, running or blocked job. Needs confirmed=true. What was indexed stays searchable, "
        "marked partial, until someone starts the job again.",
        CancelJob,
        jobs.cancel_job,
        effect="destroys",
    ),
    Tool(
        "ls",
        "List files and folders inside a repository. With branch, uses a hidden worktree (.repo@branch).",
        ListFiles,
        checkouts.ls,
        lane="files",
    ),
    Tool(
        "read_file",
        "Read a text file of a repository, or some of its lines. Refuses binaries and likely secrets.",
        ReadFile,
        checkouts.read_file,
        lane="files",
    ),
    Tool(
        "git",
        "Run read-only git, on any branch: status, log, diff, show, blame, merge-base, describe, rev-parse, "
        "ls-files, shortlog, branch and tag (listing), or fetch. For checkout, pass branch.",
        RunGit,
        checkouts.git,
        effect="adds",
        lane="files",
        open_world=True,
    ),
    Tool(
        "make",
        "Run make, where the user has allowed builds. With branch, builds in a hidden worktree. "
        "A long build answers running=true: call again with its run_id.",
        Make,
        builds.make,
        effect="destroys",
        lane="build",
        open_world=True,
    ),
    Tool(
        "env", "List this machine's build tools and their versions.", GetToolchain, builds.env, lane="files"
    ),
]

INSTRUCTIONS = """\
Codetray keeps a fresh index of the user's code. One call usually replaces several greps and file reads. \
Pass the folder you are working in as repo.
- New to a repository or a folder: get_overview.
- Where is X done? search_code, in words, with scope=source and limit=3.
- A bug report, an error or a stack trace: search_code with all of it as the query, unedited.
- Where is X defined, or what is in this file? find_symbols.
- Every match of a string, regex or code pattern: search_code with mode text, regex or pattern, and \
output=lines. scope=source leaves out tests, docs and generated code.
- To read a function or class, and before editing one: read_symbol.
- Who uses X? find_usages with output=lines. For a rename, read its mentions too.
- How does A reach B? find_usages with symbol=A and to=B.
- After editing, and to review a commit or a branch: review_changes. Mend what is broken, and run its tests.
- Before changing how code is arranged: read_view.
- For another branch, pass branch. Never check it out: the user's files stay as they are.
- If the folder is not indexed, call start_indexing_background. Search works as soon as get_job_status says \
searchable.
- Unless index.state is ready, results may be missing. An answer with timed_out is incomplete, and its \
next_cursor goes on. Read the notices.
- If make answers NOT_ALLOWED, ask the user to allow builds. Do not allow them yourself.
- Call cancel_job only when the user asks for it."""
