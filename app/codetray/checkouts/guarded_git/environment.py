"""An environment in which git runs no program that a repository names, and asks nothing."""

import os
import shlex
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codetray.repos.hooks import hook_settings, with_settings
from codetray.system.bundle import user_environment
from codetray.system.programs import without_working_directory

# git inherits only those of its variables that say how this user reaches a server, or where git is set up.
_INHERITED = (
    "GIT_SSH",
    "GIT_SSL_",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_EXEC_PATH",
)
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_PAGER": "cat",
    "GIT_ALLOW_PROTOCOL": "",  # A partial clone would go to the network for whatever it lacks.
    "GIT_PROXY_COMMAND": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LANGUAGE": "en",
}
_NO_PROGRAMS = {
    "core.alternateRefsCommand": "exit",
    "credential.helper": "",
    "log.showSignature": "false",
    "gpg.program": "",
    "gpg.x509.program": "",
    "gpg.ssh.program": "",
}
# Patches must come in the one shape that `patches` can read.
_PLAIN_OUTPUT = {
    "color.ui": "false",
    "color.diff": "false",
    "color.status": "false",
    "color.branch": "false",
    "core.quotePath": "false",
    "core.splitIndex": "false",
    "diff.suppressBlankEmpty": "false",
    "diff.submodule": "short",
    "log.follow": "false",
    "status.relativePaths": "true",
    "status.submoduleSummary": "false",
}
_FILTER_OFF = {"clean": "", "smudge": "", "process": "", "required": "false"}
# A fetch needs these, so they count where the user rather than the repository has set them.
_USERS_OWN = (("credential", "helper"), ("core", "sshcommand"))


class GitSetting(NamedTuple):
    scope: str
    key: str
    value: str


def guarded_environment(configured: Sequence[GitSetting] = ()) -> dict[str, str]:
    """Return the environment for git, with settings that outrank every config file.

    `configured` is what those files say.
    """
    # The setting outranks GIT_SSH, by which Git for Windows is told to use PuTTY.
    ssh = "core.sshCommand", shlex.quote(os.environ.get("GIT_SSH") or "ssh")
    settings = [ssh, *_NO_PROGRAMS.items(), *_PLAIN_OUTPUT.items()]
    settings += hook_settings(setting.key for setting in configured)
    settings += filter_settings(setting.key for setting in configured)
    for scope, key, value in configured:
        section, name = key.partition(".")[0], key.rpartition(".")[2]
        if scope in ("system", "global") and (section, name) in _USERS_OWN:
            settings.append((key, value))

    environment = {
        name: value
        for name, value in user_environment().items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    return with_settings(without_working_directory(environment) | _VARIABLES, settings)


def filter_settings(keys: Iterable[str]) -> list[tuple[str, str]]:
    """Return the settings that turn off every filter, given the keys of a repository's configuration.

    A filter's command can be a script of the branch, and reading a branch must run none of its code.
    """
    names = dict.fromkeys(key.rpartition(".")[0] for key in keys if key.startswith("filter."))
    return [(f"{name}.{step}", off) for name in names for step, off in _FILTER_OFF.items()]
