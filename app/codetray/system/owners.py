"""User and group names by id. Windows reports no file owners, so there each is number 0."""

import sys
from contextlib import suppress
from functools import cache


@cache
def user_name(uid: int) -> str:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(uid).pw_name
    return str(uid)


@cache
def group_name(gid: int) -> str:
    if sys.platform != "win32":
        import grp

        with suppress(KeyError):
            return grp.getgrgid(gid).gr_name
    return str(gid)
