"""Rewrites of a query into an equal one. Each gets a tree of its own, and gives nothing where it does not apply."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from sqlglot import exp

from dialect import DIALECT

Node = TypeVar("Node", bound=exp.Expression)
Rewrite = Callable[[exp.Query], str | None]
FLIPPED: dict[type, type] = {exp.GT: exp.LT, exp.GTE: exp.LTE, exp.LT: exp.GT, exp.LTE: exp.GTE, exp.EQ: exp.EQ}
OPPOSITE: dict[type, type] = {exp.GT: exp.LTE, exp.GTE: exp.LT, exp.LT: exp.GTE, exp.LTE: exp.GT}
AGGREGATE = re.compile(r"(?i)SUM|COUNT|COUNTIF|MIN|MAX|AVG|ANY_VALUE|(MIN|MAX)_BY|\w+_AGG|LOGICAL_\w+|APPROX_\w+")
DAYS_AGO = re.compile(r"(?i)CURRENT_DATE(?:\(\))? - (\d+)|DATE_SUB\(CURRENT_DATE(?:\(\))?, INTERVAL (\d+) DAY\)")


def text(node: exp.Expression) -> str:
    return node.sql(dialect=DIALECT, normalize_functions=False)


def value_of(item: exp.Expression) -> exp.Expression:
    value: exp.Expression = item.this if isinstance(item, exp.Alias) else item
    return value


def listing(nodes: list[exp.Expression]) -> str:
    return ", ".join(map(text, nodes))


def everywhere(
    *kinds: type[Node],
) -> Callable[[Callable[[Node], exp.Expression | None]], Rewrite]:
    """Makes a rewrite of a change to one node. Inner nodes come first, so a change may turn its node into text."""

    def rewrite_by(change: Callable[[Node], exp.Expression | None]) -> Rewrite:
        def rewrite(query: exp.Query) -> str | None:
            root, before = exp.Paren(this=query), text(query)
            for node in reversed(list(query.find_all(*kinds))):
                if (new := change(node.copy())) is not None:
                    node.replace(
                        exp.Paren(this=new) if isinstance(node.parent, exp.Union) and isinstance(new, exp.Var) else new
                    )
            return text(root.this) if text(root.this) != before else None

        return rewrite

    return rewrite_by


def has_only(select: exp.Select, *clauses: str) -> bool:
    return {name for name, value in select.args.items() if value} <= {"expressions", "from_", "with_", *clauses}


def names_of(query: exp.Query) -> list[str]:
    """The names of its columns, if each has one of its own. INSERT gives a bare NULL or string its type."""
    items = query.selects
    names = [
        each.alias_or_name if isinstance(each, exp.Alias | exp.Column) and not each.is_star else "" for each in items
    ]
    has_types = not any(isinstance(value_of(each), exp.Null | exp.Array) or value_of(each).is_string for each in items)
    return names if all(names) and len(set(names)) == len(names) and has_types and not query.args.get("kind") else []


def can_be_wrapped(query: exp.Query) -> bool:
    return bool(names_of(query)) or (len(query.selects) == 1 and query.is_star and not query.args.get("kind"))


def own_parts(node: exp.Expression) -> Iterator[exp.Expression]:
    return node.walk(prune=lambda part: isinstance(part, exp.Query))


def sums_up(item: exp.Expression) -> bool:
    return any(isinstance(each, exp.Anonymous) and AGGREGATE.fullmatch(each.name) for each in own_parts(item))


def has_window(item: exp.Expression) -> bool:
    return any(isinstance(each, exp.Window) for each in own_parts(item))


def names_an_alias(node: exp.Expression, select: exp.Select) -> bool:
    aliases = {each.alias for each in select.selects if each.alias}
    return any(not column.table and column.name in aliases for column in node.find_all(exp.Column))


def grouped_places(select: exp.Select) -> list[int]:
    """Where each key of GROUP BY stands among the items. It is empty unless all do."""
    group = select.args.get("group")
    places = [
        next(
            (
                place
                for place, item in enumerate(select.selects)
                if text(key) in (str(place + 1), item.alias, text(value_of(item)))
            ),
            -1,
        )
        for key in (group.expressions if group and not select.is_star else [])
    ]
    return [] if -1 in places else places


def as_cte(query: exp.Query) -> str | None:
    return f"WITH all_rows AS ({text(query)}) SELECT * FROM all_rows" if can_be_wrapped(query) else None


def as_derived_table(query: exp.Query) -> str | None:
    """Each CTE takes the place of its readers."""
    if not query.ctes or query.args["with_"].recursive:
        return f"SELECT * FROM ({text(query)}) AS all_rows" if can_be_wrapped(query) else None
    if not all(isinstance(cte.this, exp.Query) for cte in query.ctes):
        return None
    for cte in list(query.ctes):
        cte.pop()
        for table in [each for each in query.find_all(exp.Table) if each.name == cte.alias and not each.db]:
            table.replace(cte.this.subquery(table.alias_or_name))
    query.set("with_", None)
    return text(query)


@everywhere(exp.Select)
def as_pipes(select: exp.Select) -> exp.Expression | None:
    qualify, places = select.args.get("qualify"), grouped_places(select)
    if not has_only(select, "joins", "where", "group", "qualify", "distinct") or not select.args.get("from_"):
        return None
    steps = [" ".join(text(each).strip() for each in (select.args["from_"], *select.args.get("joins", [])))]
    steps += [text(select.args["where"]).strip()] if select.args.get("where") else []
    items = select.selects
    if select.args.get("group") or any(sums_up(each) and not has_window(each) for each in items):
        figures = [each for place, each in enumerate(items) if place not in places]
        if (
            not places
            or qualify
            or not names_of(select)
            or not all(sums_up(each) and not has_window(each) for each in figures)
        ):
            return None
        steps.append(f"AGGREGATE {listing(figures)} GROUP BY {listing([items[each] for each in places])}")
        items = [exp.column(name) for name in names_of(select)]
    if qualify and (names_an_alias(qualify, select) or any(map(has_window, items))):
        return None
    steps += [f"WHERE {text(qualify.this)}"] if qualify else []
    steps.append(f"SELECT {'DISTINCT ' * bool(select.args.get('distinct'))}{listing(items)}")
    return exp.Var(this=(f"{text(select.args['with_'])} " if select.ctes else "") + " |> ".join(steps))


@everywhere(exp.Select)
def rank_in_a_subquery(select: exp.Select) -> exp.Expression | None:
    test = select.args["qualify"].this if select.args.get("qualify") else None
    if not isinstance(test, exp.Binary) or not isinstance(test.this, exp.Window) or not test.expression.is_number:
        return None
    if (
        not has_only(select, "joins", "where", "group", "qualify")
        or not can_be_wrapped(select)
        or names_an_alias(test, select)
    ):
        return None
    select.set("qualify", None)
    inner = select.select(exp.alias_(test.this.copy(), "own_place"))
    test.set("this", exp.column("own_place"))
    return exp.Var(this=f"SELECT * EXCEPT (own_place) FROM ({text(inner)}) WHERE {text(test)}")


@everywhere(exp.Select)
def named_windows(select: exp.Select) -> exp.Expression | None:
    holders = [*select.selects, *([select.args["qualify"]] if select.args.get("qualify") else [])]
    calls = [part for each in holders for part in own_parts(each) if isinstance(part, exp.Window)]
    if select.args.get("windows") or any(names_an_alias(each, select) for each in calls):
        return None
    for place, call in enumerate(calls):
        name = exp.to_identifier(f"frame_{place}")
        frame = {key: call.args.pop(key, None) for key in ("partition_by", "order", "spec")}
        select.append("windows", exp.Window(this=name, **frame))
        call.set("alias", name.copy())
    return select


@everywhere(exp.Select)
def ordinals(select: exp.Select) -> exp.Expression | None:
    places = grouped_places(select)
    return select.group_by(*(str(each + 1) for each in places), append=False) if places else None


@everywhere(exp.Select)
def group_by_all(select: exp.Select) -> exp.Expression | None:
    plain = {place for place, each in enumerate(select.selects) if not sums_up(each) and each.find(exp.Column)}
    if not plain or plain != set(grouped_places(select)) or any(map(has_window, select.selects)):
        return None
    select.set("group", exp.Group(all=True))
    return select


@everywhere(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.EQ)
def flipped(test: exp.Binary) -> exp.Expression:
    turned: exp.Expression = FLIPPED[type(test)](this=test.expression, expression=test.this)
    return turned


@everywhere(exp.GT, exp.GTE, exp.LT, exp.LTE)
def negated(test: exp.Binary) -> exp.Expression:
    return exp.not_(exp.paren(OPPOSITE[type(test)](this=test.this, expression=test.expression)), copy=False)


@everywhere(exp.GT, exp.GTE)
def by_date_diff(test: exp.Binary) -> exp.Expression | None:
    days = DAYS_AGO.fullmatch(text(test.expression))
    sign = "<" if isinstance(test, exp.GT) else "<="
    return days and exp.Var(this=f"DATE_DIFF(CURRENT_DATE(), {text(test.this)}, DAY) {sign} {days[1] or days[2]}")


@everywhere(exp.Select)
def with_using(select: exp.Select) -> exp.Expression | None:
    joins = select.args.get("joins", [])
    on = joins[0].args.get("on") if len(joins) == 1 and not select.is_star else None
    if not isinstance(on, exp.EQ) or not all(
        isinstance(each, exp.Column) and each.table for each in (on.left, on.right)
    ):
        return None
    if on.left.name != on.right.name:
        return None
    joins[0].set("on", None)
    joins[0].set("using", [exp.to_identifier(on.left.name)])
    return select


def under_a_filter(query: exp.Query) -> str | None:
    """The test holds for every row, which prunelint cannot know."""
    names = names_of(query)
    return f"SELECT * FROM ({text(query)}) WHERE CAST({names[0]} AS STRING) IS DISTINCT FROM 'never'" if names else None


def under_a_projection(query: exp.Query) -> str | None:
    names = names_of(query)
    return f"SELECT {', '.join(f'q.{each} AS {each}' for each in names)} FROM ({text(query)}) AS q" if names else None


def under_a_lookup(query: exp.Query) -> str | None:
    names, codes = names_of(query), "(SELECT tier AS code FROM raw.customers GROUP BY code)"
    match = names and f"CAST(q.{names[0]} AS STRING) = CAST(codes.code AS STRING)"
    return f"SELECT q.* FROM ({text(query)}) AS q LEFT JOIN {codes} AS codes ON {match}" if names else None


REWRITES: dict[str, Rewrite] = {
    "CTE": as_cte,
    "derived table": as_derived_table,
    "pipes": as_pipes,
    "rank in a subquery": rank_in_a_subquery,
    "named windows": named_windows,
    "ordinals": ordinals,
    "GROUP BY ALL": group_by_all,
    "flipped comparisons": flipped,
    "negated comparisons": negated,
    "DATE_DIFF": by_date_diff,
    "USING": with_using,
    "filter on top": under_a_filter,
    "projection on top": under_a_projection,
    "lookup on top": under_a_lookup,
}
