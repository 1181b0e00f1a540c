"""The guide to Codetray's tools, as an Agent Skill.

An agent always sees a skill's description, and reads the rest when a task fits it.
"""

GUIDE = """\
---
name: codetray
description: Use before grep or reading files whenever you explore a codebase, look for a definition, its \
callers or a call path, are about to edit a function, or review edits, a commit or a branch. It says which \
Codetray MCP tool answers each of these in one call.
---

# Finding and checking code with Codetray

The `codetray` MCP server keeps an index of the code that follows every save. It knows definitions and what
refers to them, so one call usually replaces several rounds of grep and reading.

Pass your working folder, as an absolute path, as `repo` in every call.

| Task | Call |
|---|---|
| Get oriented in a repository or a folder | `get_overview`, with `path` for a folder |
| Before you edit a definition | `read_symbol`: its code, callers, callees, tests and rules |
| List every use of a name | `find_usages` with `output: "lines"` and `scope: "source"` |
| See how one function reaches another | `find_usages` with the first as `symbol` and the second as `to` |
| Find exact text or a regex | `search_code` with `mode: "text"` or `"regex"`, `output: "lines"` |
| Find code by its shape | `search_code` with `mode: "pattern"`, an ast-grep pattern and `language` |
| Find the code behind a bug report or a stack trace | `search_code` with all of it as the query |
| Find code whose names you do not know | `search_code` with a plain question, `scope: "source"`, `limit: 3` |
| After your edits | `review_changes`: what they broke, new rule violations and the tests to run |
| Review a commit or a branch | `review_changes` with `branch`; for one commit, also its parent as `base` |

- A `symbol` is a name, a dotted name such as `Client.send`, or `path:line`.
- `scope: "source"` leaves out tests, docs and generated code. Drop it before you rename something.
- An answer says when it is cut or the index is behind. Read its notices before you conclude that something
  is unused.
- If the repository is not indexed, ask the user whether to add it with `start_indexing_background`.
"""
