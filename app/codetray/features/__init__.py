"""One module for each question about the code.

A module defines `answer(snapshot, request)`, which returns an `Answer`. The annotation of `request` says
which question it is, and the module is found by being here. Scope, budget, paging and the check against the
disk are the same for all, and are not a feature's concern.
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

from codetray.analysis.paging import Answer
from codetray.contract.questions import Scoped

Feature = Callable[[Any, Any], Answer[Any, Any]]


def all_features() -> dict[type[Scoped[Any]], Feature]:
    """Return each module's `answer`, by the request that it answers."""
    modules = (import_module(f"{__name__}.{one.name}") for one in pkgutil.iter_modules(__path__))
    return {get_type_hints(module.answer)["request"]: module.answer for module in modules}
