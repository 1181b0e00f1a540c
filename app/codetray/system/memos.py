"""Emptying the tables in which functions remember their results."""

import sys
from functools import _lru_cache_wrapper

# chardet keeps its statistics of each language this way, and reads them again when it needs them.
_CHARDET_MODELS = "chardet.models"


def clear_memos() -> None:
    """Empty Codetray's bounded `lru_cache`s and Python's cache of attributes, and unload chardet's models.

    An entry is small, but Python cannot give back the megabyte around it while it lives.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith("codetray.") or name == _CHARDET_MODELS:
            for value in list(vars(module).values()):
                if isinstance(value, _lru_cache_wrapper) and (
                    name == _CHARDET_MODELS or value.cache_info().maxsize
                ):
                    value.cache_clear()
    sys._clear_type_cache()
