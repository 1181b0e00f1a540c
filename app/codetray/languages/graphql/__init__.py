"""GraphQL's schemas and operations, linked by name. No grammar for it has wheels for every system."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "graphql",
    extensions="graphql graphqls gql gqls",
    reader="codetray.languages.graphql.reading:read",
    version=3,
)
