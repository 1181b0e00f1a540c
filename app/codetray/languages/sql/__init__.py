"""SQL in the common dialects, linked by name. Its grammar reads too few real statements to be of use."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "sql",
    extensions="sql ddl dml psql pgsql plpgsql mysql tsql plsql pls pks pkb prc tps tpb trg",
    aliases="postgres postgresql sqlite t-sql",
    reader="codetray.languages.sql.reading:read",
    resolver="codetray.languages.sql.resolver:SqlResolver",
    version=3,
    rule_tables={"sql": "sql"},
    rule_kinds={"schema": "namespace"},
    kinds="namespace table view column index sequence type function procedure trigger macro",
)
