"""Parses BigQuery's SQL with sqlglot, leaving each function call as it was written."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

from sqlglot import exp
from sqlglot.dialects.bigquery import BigQuery
from sqlglot.errors import SqlglotError
from sqlglot.tokens import TokenType

from datatypes import InvalidError

DIALECT = BigQuery()
STRING_OR_COMMENT = re.compile(r"""('[^']*'|"[^"]*")|--[^\n]*|/\*.*?\*/""", re.DOTALL)
STATEMENT = re.compile(r"""\s*(BEGIN(?=\s+(?!TRANSACTION)\w)|(?:'[^']*'|"[^"]*"|[^;])+);?""", re.IGNORECASE)


class LiteralParser(BigQuery.Parser):
    """sqlglot's own reading of a call guesses at the types that the engine is there to check."""

    FUNCTIONS: ClassVar[dict[str, Callable[..., Any]]] = {}  # type: ignore[misc]
    FUNCTION_PARSERS: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        name: BigQuery.Parser.FUNCTION_PARSERS[name] for name in ("CAST", "SAFE_CAST", "EXTRACT")
    }

    def _parse_interval(self, match_interval: bool = True) -> exp.Interval | None:
        # sqlglot would take the 1 of `INTERVAL 4 HOUR + 1` for a second interval.
        if self._curr is None or self._curr.token_type != TokenType.INTERVAL:
            return None
        self._advance()
        return self.expression(exp.Interval, this=self._parse_term(), unit=self._parse_var(any_token=True, upper=True))

    def _parse_at_time_zone(self, this: exp.Expression | None) -> exp.Expression | None:
        # The zone belongs to EXTRACT, and not to the last operand before it.
        return this

    def _parse_extract(self) -> exp.Extract | exp.Anonymous:
        node = super()._parse_extract()
        if self._match_text_seq("AT", "TIME", "ZONE"):  # type: ignore[no-untyped-call]
            node.set("expression", exp.AtTimeZone(this=node.expression, zone=self._parse_unary()))
        return node


@lru_cache(maxsize=64)
def parse(sql: str) -> exp.Expression:
    """The tree is shared between callers, so it must not be changed."""
    try:
        tree = LiteralParser(dialect=DIALECT).parse(DIALECT.tokenize(sql), sql)[0]
    except SqlglotError as error:
        raise InvalidError(f"syntax error in {sql}") from error
    assert tree is not None
    return tree


def split(script: str) -> list[str]:
    """The statements without their comments. The BEGIN of a block counts as one."""
    bare = STRING_OR_COMMENT.sub(lambda found: found[1] or " ", script).strip()
    return [text for found in STATEMENT.finditer(bare) if (text := found[1].strip())]
