"""Finds the query that a file loads, as plain SQL, and puts another in its place."""

import re
from dataclasses import dataclass, field

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokens import TokenType

from datatypes import InvalidError
from dialect import DIALECT, parse

# A test that only some runs have stands in the SQL as a call, which no rewrite takes apart.
LATER, FIRST = "on_later_runs", "on_first_build"
DBT_HEAD = re.compile(r"\s*\{\{\s*config\(.*?\)\s*\}\}(?=\s*\n)", re.DOTALL)
DATAFORM_HEAD = re.compile(r"(?:\s*(?:config|pre_operations|post_operations) \{(?:[^\n]*\}(?=\n)|.*?\n\}))+", re.DOTALL)
DBT_GUARD = re.compile(r"\{%-? if is_incremental\(\) -?%\}(.*?)(?:\{% else %\}(.*?))?\{%-? endif -?%\}", re.DOTALL)
DATAFORM_GUARD = re.compile(r"\$\{when\(incremental\(\), `([^`]*)`(?:, `([^`]*)`)?\)\}")
TAG = re.compile(r"\{\{.*?\}\}|\$\{.*?\}")


@dataclass
class Site:
    """A file's text around its query."""

    before: str
    query: exp.Query
    after: str = ""
    statement_start: int = 0
    is_dataform: bool = False
    tags: list[str] = field(default_factory=list)

    def in_own_terms(self, sql: str) -> str:
        while guard := re.search(rf"AND ({LATER}|{FIRST})\(", sql):
            end = closing_bracket(sql, guard.end())
            test, is_later = f"AND {sql[guard.end() : end]}", guard[1] == LATER
            if self.is_dataform:
                clause = f"${{when({'' if is_later else '!'}incremental(), `{test}`)}}"
            else:
                clause = f"{{% if {'' if is_later else 'not '}is_incremental() %}} {test} {{% endif %}}"
            sql = sql[: guard.start()] + clause + sql[end + 1 :]
        return re.sub(r"tag_(\d+)_", lambda found: self.tags[int(found[1])], sql)

    def holding(self, sql: str) -> str:
        return f"{self.before}{self.in_own_terms(sql)}\n{self.after}"


def closing_bracket(sql: str, start: int) -> int:
    depth = 0
    for found in re.compile(r"'[^']*'|[()]").finditer(sql, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth < 0:
            return found.start()
    raise InvalidError("a bracket is left open")


def query_in(sql: str) -> exp.Query:
    """It has to be a query that sqlglot writes out with the very words that it has read."""
    query = parse(sql)
    written = query.sql(dialect=DIALECT, normalize_functions=False)
    words, written_words = (set(re.findall(r"\w+", each.upper())) - {"AS"} for each in (sql, written))
    if not isinstance(query, exp.Select | exp.Union) or words != written_words or re.search(r"[{}]|\|>", sql):
        raise InvalidError("the query cannot be rewritten")
    return query


def as_calls(guard: re.Match[str]) -> str:
    clauses = [re.fullmatch(r"(?is)\s*(WHERE|AND)\s(.*)", each) for each in guard.groups() if each]
    if not all(clauses) or re.search(r"(?i)\bOR\b", guard[0]):
        raise InvalidError("the branch is more than a test")
    calls = [f" AND {name}({each[2]})" for name, each in zip((LATER, FIRST), filter(None, clauses), strict=False)]
    return " WHERE TRUE" * guard[1].strip().upper().startswith("WHERE") + "".join(calls)


def model_site(source: str, *, is_dataform: bool) -> Site:
    head = (DATAFORM_HEAD if is_dataform else DBT_HEAD).match(source)
    start, tags = head.end() if head else 0, []

    def masked(tag: re.Match[str]) -> str:
        tags.append(tag[0])
        return f"tag_{len(tags) - 1}_"

    sql = TAG.sub(masked, (DATAFORM_GUARD if is_dataform else DBT_GUARD).sub(as_calls, source[start:]))
    return Site(source[:start] + "\n", query_in(sql), is_dataform=is_dataform, tags=tags)


def script_site(source: str) -> Site:
    """The first query that fills a table: the source of a MERGE, or what follows INSERT."""
    tokens, depth, statement = DIALECT.tokenize(source), 0, 0
    for place, token in enumerate(tokens):
        depth += {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}.get(token.token_type, 0)
        statement = place + 1 if token.token_type is TokenType.SEMICOLON else statement
        if token.token_type not in (TokenType.SELECT, TokenType.WITH):
            continue
        head = source[tokens[statement].start : token.start].upper()
        if depth == 1 and re.match(r"(?s)MERGE\b.*\bUSING\s*\(\s*$", head):
            end = closing_bracket(source, token.start)
        elif depth == 0 and head.startswith(("INSERT", "CREATE TEMP TABLE")):
            end = next((each.start for each in tokens[place:] if each.token_type is TokenType.SEMICOLON), len(source))
        else:
            continue
        return Site(source[: token.start], query_in(source[token.start : end]), source[end:], tokens[statement].start)
    raise InvalidError("nothing is loaded from a query")


def site_in(path: str, source: str) -> Site | None:
    try:
        return model_site(source, is_dataform=path.endswith("x")) if "/" in path else script_site(source)
    except (InvalidError, SqlglotError):
        return None
