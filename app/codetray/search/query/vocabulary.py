"""The English that a query is read by: which words say nothing, and which stand for others."""

from codetray.analysis.roles import Role

FILLER = frozenset(
    "a an and are as at be by can do does for from how i in into is it its of on or that the their this to "  # noqa: SIM905
    "we what when where which who why with".split()
)
# People write these in reports but seldom in code, so that BM25 would take them for rare and telling.
CHATTER = FILLER | frozenset(
    """
    able about actual actually after again all already also am any anymore anything aren because been before
    behavior behaviour being believe better both breaks broken bug bugs but cannot caused causes causing
    closes correct correctly could currently did didn doesn don each even example expect expected fail
    failing fails fix fixed fixes fixing following gave get gets give gives giving good got guess had happen
    happens has have he hello here hi however if inconsistent incorrect incorrectly instead isn issue issues
    just know latest like ll may maybe me might more most much my need needs nice no nor not now occur
    occurs only other our out over perhaps please possible probably problem proper properly re really
    regression reproduce resolves same see seem seems she should shouldn simply since so some something
    still such sure than thank thanks them then there these they think those though through too tried trying
    unable under unexpected unexpectedly until up us use used useful using ve very want was wasn way were
    while will won work working works would wouldn wrong wrongly you your
    """.split()  # noqa: SIM905
)

# A function that is described by one of the words on the right is often named by one on the left.
NAMED_BY = {
    "init new constructor": "create construct initialize initialise instantiate",
    "make create build": "create construct make build",
    "get": "return retrieve fetch",
    "is has": "whether true",
    "remove delete del": "remove delete discard",
}

# A query that has one of these words does not ask for the role, but is less far from it.
HINTS = {
    Role.TEST: "test spec fixture",
    Role.EXAMPLE: "example sample demo benchmark",
    Role.VENDORED: "vendor",
    Role.GENERATED: "generated",
    Role.TRANSLATION: "translation locale",
    Role.DOCS: "doc guide manual",
}
