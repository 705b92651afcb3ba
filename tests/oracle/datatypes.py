"""BigQuery's types, and which of them go together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

DATE, DATETIME, TIMESTAMP = "DATE", "DATETIME", "TIMESTAMP"
INT64, FLOAT64, STRING, BOOL, NULL = "INT64", "FLOAT64", "STRING", "BOOL", "NULL"
TEMPORAL = (DATE, DATETIME, TIMESTAMP)
# A TIMESTAMP is held as its civil time in UTC, so that DuckDB never applies a zone by itself.
STORAGE = {
    DATE: "DATE",
    DATETIME: "TIMESTAMP",
    TIMESTAMP: "TIMESTAMP",
    INT64: "BIGINT",
    FLOAT64: "DOUBLE",
    STRING: "VARCHAR",
    BOOL: "BOOLEAN",
    NULL: "BIGINT",
}
WIDENINGS = {(DATE, DATETIME), (INT64, FLOAT64)}
LITERAL = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d?):(\d\d?)(?:\.(\d{1,6}))? ?(\S+)?)?")

Columns = dict[str, str]


class InvalidError(Exception):
    """BigQuery would refuse the script, or stop in it."""


class UnsupportedError(Exception):
    """The script may be valid, but the engine does not know one of its constructs."""


@dataclass(frozen=True)
class Typed:
    """An expression in DuckDB's dialect, with the type that it has in BigQuery."""

    sql: str
    type: str
    literal: str | None = None  # A string literal keeps its text, since it can still become a date or a time.


def array_of(element: str) -> str:
    return f"ARRAY<{element}>"


def element_of(array: str) -> str:
    if not array.startswith("ARRAY<"):
        raise InvalidError(f"{array} is no array")
    return array.removeprefix("ARRAY<").removesuffix(">")


def storage(kind: str) -> str:
    return STORAGE.get(kind) or f"{storage(element_of(kind))}[]"


def zone_named(name: str) -> tzinfo:
    if found := re.fullmatch(r"(?:UTC)?([+-])(\d\d?)(?::(\d\d))?", name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset)
    try:
        return UTC if name in ("UTC", "Z") else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError) as error:
        raise InvalidError(f"'{name}' is no time zone") from error


def constant(moment: datetime, kind: str) -> Typed:
    return Typed(f"DATE '{moment.date()}'" if kind == DATE else f"TIMESTAMP '{moment}'", kind)


def read_literal(text: str, kind: str, zone: str = "UTC") -> Typed:
    found = LITERAL.fullmatch(text)
    if not found or (kind == DATE and found[4]) or (kind == DATETIME and found[8]):
        raise InvalidError(f"'{text}' is no {kind}")
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    try:
        moment = datetime(year, month, day, hour, minute, second, int((found[7] or "").ljust(6, "0")))
        moment = moment.replace(tzinfo=zone_named(found[8] or zone)).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise InvalidError(f"'{text}' is no {kind}") from error
    return constant(moment.replace(tzinfo=None), kind)


def coerce(value: Typed, kind: str) -> Typed:
    """The value where BigQuery expects that type and no cast is written."""
    if value.type == kind:
        return value
    if value.literal is not None and kind in TEMPORAL:
        return read_literal(value.literal, kind)
    if value.type == NULL or (value.type, kind) in WIDENINGS:
        return Typed(f"CAST({value.sql} AS {storage(kind)})", kind)
    raise InvalidError(f"{value.type} stands where {kind} is needed")


def unify(values: Sequence[Typed]) -> list[Typed]:
    """The values in their common type, as for a comparison or the branches of a CASE."""
    kinds = {value.type for value in values if value.literal is None} - {NULL}
    kinds -= {narrow for narrow, wide in WIDENINGS if wide in kinds}
    if len(kinds) > 1:
        raise InvalidError(f"{' and '.join(sorted(kinds))} have no common type")
    return [coerce(value, next(iter(kinds))) for value in values] if kinds else list(values)
