"""How far each file is from the kind of file that the query asks for."""

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.analysis.roles import Role
from codetray.search.query import ParsedQuery
from codetray.search.union import UnionIndex

_FROM_THE_IMPLEMENTATION = {
    Role.GENERATED: 1.0,
    Role.TEST: 1.0,
    Role.EXAMPLE: 1.0,
    Role.VENDORED: 0.75,
    Role.TRANSLATION: 1.0,
    Role.DATA: 0.6,
    Role.DOCS: 0.9,
}
_ASKED_FOR = -0.75


def side_role(union: UnionIndex, query: ParsedQuery) -> Scores:
    distances = np.zeros(len(Role), np.float32)
    for role, distance in _FROM_THE_IMPLEMENTATION.items():
        distances[role] = _ASKED_FOR if role in query.roles else distance / (1 + query.hints_at(role))
    return distances[union.roles]
