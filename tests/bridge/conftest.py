from contextlib import ExitStack, closing

import pytest

from tests.bridge.clients import Lines, StdioAgent


@pytest.fixture
def clients():
    with ExitStack() as stack:
        yield lambda client: stack.enter_context(closing(client))


@pytest.fixture
def agent_of(clients):
    return lambda *arguments, **options: clients(StdioAgent(*arguments, **options))


@pytest.fixture
def lines_to(clients):
    return lambda *arguments, **options: clients(Lines(*arguments, **options))
