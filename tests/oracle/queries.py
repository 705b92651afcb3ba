"""Translates expressions and queries to DuckDB's dialect, finding each name and type as BigQuery does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

import functions
from datatypes import (
    BOOL,
    DATE,
    DATETIME,
    FLOAT64,
    INT64,
    NULL,
    STRING,
    TEMPORAL,
    TIMESTAMP,
    Columns,
    InvalidError,
    Typed,
    UnsupportedError,
    array_of,
    coerce,
    element_of,
    unify,
)

CLOCK, DAY_PARAMETER, INSTANT_PARAMETER, NUMBER_PARAMETER = "@@clock", "@day", "@at", "@first"
RUN_DATE_PARAMETER = "@run_date"
PARAMETERS = {DAY_PARAMETER: DATE, RUN_DATE_PARAMETER: DATE, INSTANT_PARAMETER: TIMESTAMP, NUMBER_PARAMETER: INT64}
COMPARISONS: dict[type[exp.Expression], str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.NullSafeEQ: "IS NOT DISTINCT FROM",
    exp.NullSafeNEQ: "IS DISTINCT FROM",
}
TYPE_NAMES = {
    "DATE": DATE,
    "TIMESTAMP": DATETIME,
    "TIMESTAMPTZ": TIMESTAMP,
    "BIGINT": INT64,
    "INT": INT64,
    "DOUBLE": FLOAT64,
    "TEXT": STRING,
    "BOOLEAN": BOOL,
}


def slot(name: str) -> str:
    """Marks the place of a value that is only known when the script runs."""
    return f"«{name}»"


def type_named(node: exp.Expression) -> str:
    if node.this.name == "ARRAY":
        return array_of(type_named(node.expressions[0]))
    if node.this.name not in TYPE_NAMES:
        raise UnsupportedError(f"the type {node.sql('bigquery')}")
    return TYPE_NAMES[node.this.name]


@dataclass(frozen=True)
class Relation:
    sql: str
    columns: Columns


@dataclass(frozen=True)
class Scope:
    ranges: Mapping[str, Columns] = field(default_factory=dict)
    shared: Sequence[str] = ()  # USING makes one column of these.
    aliases: Mapping[str, Typed] = field(default_factory=dict)
    ctes: Mapping[str, Relation] = field(default_factory=dict)
    outer: "Scope | None" = None

    def column(self, qualifier: str, name: str) -> Typed | None:
        if not qualifier and name in self.aliases:
            return self.aliases[name]
        owners = [alias for alias, columns in self.ranges.items() if name in columns and qualifier in ("", alias)]
        if not owners:
            return self.outer.column(qualifier, name) if self.outer and qualifier not in self.ranges else None
        if len(owners) > 1 and name not in self.shared:
            raise InvalidError(f"the column {name} is ambiguous")
        return Typed(f'"{name}"' if len(owners) > 1 else f'"{owners[0]}"."{name}"', self.ranges[owners[0]][name])

    def star(self, qualifier: str) -> dict[str, Typed]:
        names = [name for alias, columns in self.ranges.items() if qualifier in ("", alias) for name in columns]
        return {name: value for name in names if (value := self.column(qualifier, name))}


class Translator:
    def __init__(self, tables: Mapping[str, Relation], *, checks_range: bool) -> None:
        self.tables = dict(tables)
        self.variables: Columns = {}
        self.checks_range = checks_range

    def table(self, node: exp.Expression, scope: Scope) -> Relation:
        name = ".".join(filter(None, (node.text("db"), node.name))).removeprefix("_SESSION.")
        if found := scope.ctes.get(name) or self.tables.get(name):
            return found
        raise InvalidError(f"there is no table {name}")

    def source(self, node: exp.Expression, scope: Scope) -> tuple[str, Relation]:
        """An item of FROM: its alias, and its text with that alias."""
        if isinstance(node, exp.Table):
            relation = self.table(node, scope)
        elif isinstance(node, exp.Subquery):
            inner = self.query(node.this, scope)
            relation = Relation(f"({inner.sql})", inner.columns)
        else:
            raise UnsupportedError(node.sql("bigquery"))
        alias = (node.alias or (node.name if isinstance(node, exp.Table) else "_unnamed")).lower()
        return alias, Relation(f'{relation.sql} AS "{alias}"', relation.columns)

    def query(self, node: exp.Expression, outer: Scope) -> Relation:
        definitions = []
        for cte in node.args["with_"].expressions if node.args.get("with_") else []:
            body = self.query(cte.this, outer)
            definitions.append(f'"{cte.alias}" AS NOT MATERIALIZED ({body.sql})')
            outer = replace(outer, ctes={**outer.ctes, cte.alias: Relation(f'"{cte.alias}"', body.columns)})
        if isinstance(node, exp.Subquery):
            body = self.query(node.this, outer)
        elif isinstance(node, exp.Union):
            body = self.union(node, outer)
        elif isinstance(node, exp.Select) and not node.args.get("kind"):
            body = self.select(node, outer)
        else:
            raise UnsupportedError(node.sql("bigquery"))
        return Relation(f"WITH {', '.join(definitions)} {body.sql}", body.columns) if definitions else body

    def union(self, node: exp.Union, outer: Scope) -> Relation:
        left, right = self.query(node.this, outer), self.query(node.expression, outer)
        if len(left.columns) != len(right.columns):
            raise InvalidError("the branches of a UNION differ in width")
        pairs = zip(left.columns.items(), right.columns.values(), strict=True)
        columns = {name: unify([Typed("", first), Typed("", second)])[0].type for (name, first), second in pairs}
        return Relation(f"({left.sql}) UNION {'' if node.args['distinct'] else 'ALL'} ({right.sql})", columns)

    def joined(self, node: exp.Select, outer: Scope) -> tuple[str, Scope]:
        scope = Scope(ctes=outer.ctes, outer=outer)
        if not node.args.get("from_"):
            return "", scope
        alias, first = self.source(node.args["from_"].this, outer)
        sql, scope = f" FROM {first.sql}", replace(scope, ranges={alias: first.columns})
        for join in node.args.get("joins") or []:
            alias, item = self.source(join.this, outer)
            using = [name.name.lower() for name in join.args.get("using") or []]
            scope = replace(scope, ranges={**scope.ranges, alias: item.columns}, shared=[*scope.shared, *using])
            on = self.condition(join.args["on"], scope) if join.args.get("on") else "TRUE"
            sql += f" {join.side} JOIN {item.sql} " + (f"USING ({', '.join(using)})" if using else f"ON {on}")
        return sql, scope

    def outputs(self, node: exp.Select, scope: Scope) -> dict[str, Typed]:
        outputs: dict[str, Typed] = {}
        for item in node.expressions:
            if item.is_star:
                star = item if isinstance(item, exp.Star) else item.this
                left_out = [column.name for column in star.args.get("except_") or []]
                outputs |= {name: each for name, each in scope.star(item.text("table")).items() if name not in left_out}
            else:
                name = item.alias_or_name.lower() if isinstance(item, exp.Alias | exp.Column) else ""
                outputs[name if name and name not in outputs else f"_{len(outputs)}"] = self.value(
                    item.unalias(), scope
                )
        return outputs

    def select(self, node: exp.Select, outer: Scope) -> Relation:
        tail, scope = self.joined(node, outer)
        outputs = self.outputs(node, scope)
        named = replace(scope, aliases=outputs)

        def key(item: exp.Expression) -> str:
            places = [place for place, name in enumerate(outputs, 1) if item == exp.column(name)]
            return str(places[0]) if places else self.value(item, named).sql

        if where := node.args.get("where"):
            tail += f" WHERE {self.condition(where.this, scope)}"
        if group := node.args.get("group"):
            tail += f" GROUP BY {', '.join(map(key, group.expressions)) or 'ALL'}"
        for clause in ("having", "qualify"):
            if test := node.args.get(clause):
                tail += f" {clause} {self.condition(test.this, named)}"
        tail += self.order(node, named)
        if limit := node.args.get("limit"):
            tail += f" LIMIT {limit.expression.name}"
        items = ", ".join(f'{value.sql} AS "{name}"' for name, value in outputs.items())
        columns = {name: value.type for name, value in outputs.items()}
        return Relation(f"SELECT {'DISTINCT ' if node.args.get('distinct') else ''}{items}{tail}", columns)

    def order(self, node: exp.Expression, scope: Scope) -> str:
        keys = [
            self.value(key.this, scope).sql + (" DESC NULLS LAST" if key.args.get("desc") else " NULLS FIRST")
            for key in (node.args["order"].expressions if node.args.get("order") else [])
        ]
        return f" ORDER BY {', '.join(keys)}" if keys else ""

    def one_column(self, node: exp.Expression, scope: Scope) -> Typed:
        relation = self.query(node, scope)
        if len(relation.columns) != 1:
            raise InvalidError("a subquery has more than one column")
        return Typed(f"({relation.sql})", next(iter(relation.columns.values())))

    def condition(self, node: exp.Expression, scope: Scope) -> str:
        return coerce(self.value(node, scope), BOOL).sql

    def alike(self, nodes: Sequence[exp.Expression], scope: Scope) -> list[Typed]:
        return unify([self.value(node, scope) for node in nodes])

    def text(self, nodes: Sequence[exp.Expression]) -> str | None:
        """An optional argument that names a zone."""
        if nodes and not nodes[0].is_string:
            raise UnsupportedError(f"the zone {nodes[0].sql('bigquery')}")
        return nodes[0].name if nodes else None

    def name(self, node: exp.Column, scope: Scope) -> Typed:
        name = node.name.lower()
        # A column hides a variable of the same name.
        if column := scope.column(node.table.lower(), name):
            return column
        if not node.table and name in self.variables:
            return Typed(slot(name), self.variables[name])
        raise InvalidError(f"the name {node.sql('bigquery')} is unknown")

    def value(self, node: exp.Expression, scope: Scope) -> Typed:
        match node:
            case exp.Column():
                return self.name(node, scope)
            case exp.Literal() if node.is_string:
                return Typed(node.sql("duckdb"), STRING, node.name)
            case exp.Literal():
                return Typed(node.name, INT64 if node.name.isdigit() else FLOAT64)
            case exp.Null():
                return Typed("NULL", NULL)
            case exp.Boolean():
                return Typed(str(node.this), BOOL)
            case exp.Parameter() if f"@{node.name}" in PARAMETERS:
                return Typed(slot(f"@{node.name}"), PARAMETERS[f"@{node.name}"])
            case exp.Paren():
                return self.value(node.this, scope)
            case exp.Subquery() | exp.Select():
                return self.one_column(node, scope)
            case exp.If():
                yes, no = self.alike([node.args["true"], node.args["false"]], scope)
                return Typed(f"if({self.condition(node.this, scope)}, {yes.sql}, {no.sql})", yes.type)
            case exp.Case() if not node.this:
                return self.case(node, scope)
            case exp.Array():
                items = self.alike(node.expressions, scope)
                return Typed(f"[{', '.join(item.sql for item in items)}]", array_of(items[0].type))
            case exp.Window():
                call = self.value(node.this, scope)
                keys = ", ".join(self.value(key, scope).sql for key in node.args.get("partition_by") or [])
                frame = f" {node.args['spec'].sql('duckdb')}" if node.args.get("spec") else ""
                return Typed(
                    f"{call.sql} OVER ({keys and 'PARTITION BY '}{keys}{self.order(node, scope)}{frame})", call.type
                )
            case exp.Predicate() | exp.Connector() | exp.Not():
                return Typed(f"({self.test(node, scope)})", BOOL)
        result = self.computed(node, scope)
        return functions.within_range(result) if self.checks_range and not node.find(exp.Select) else result

    def case(self, node: exp.Case, scope: Scope) -> Typed:
        branches = node.args["ifs"]
        results = [*(branch.args["true"] for branch in branches), node.args.get("default") or exp.Null()]
        *values, default = self.alike(results, scope)
        pairs = zip(branches, values, strict=True)
        whens = " ".join(f"WHEN {self.condition(branch.this, scope)} THEN {value.sql}" for branch, value in pairs)
        return Typed(f"(CASE {whens} ELSE {default.sql} END)", default.type)

    def test(self, node: exp.Expression, scope: Scope) -> str:
        match node:
            case exp.And() | exp.Or():
                return f"{self.condition(node.this, scope)} {node.key} {self.condition(node.expression, scope)}"
            case exp.Not():
                return f"NOT {self.condition(node.this, scope)}"
            case exp.Is():
                return f"{self.value(node.this, scope).sql} IS {node.expression.sql()}"
            case exp.Exists():
                return f"EXISTS ({self.query(node.this, scope).sql})"
            case exp.Between():
                value, low, high = self.alike([node.this, node.args["low"], node.args["high"]], scope)
                return f"{value.sql} BETWEEN {low.sql} AND {high.sql}"
            case exp.In() if node.args.get("query"):
                rows = self.one_column(node.args["query"], scope)
                return f"{unify([self.value(node.this, scope), rows])[0].sql} IN {rows.sql}"
            case exp.In() if node.args.get("unnest"):
                array = self.value(node.args["unnest"].expressions[0], scope)
                return f"in_array({coerce(self.value(node.this, scope), element_of(array.type)).sql}, {array.sql})"
            case exp.In():
                value, *items = self.alike([node.this, *node.expressions], scope)
                return f"{value.sql} IN ({', '.join(item.sql for item in items)})"
            case _ if type(node) in COMPARISONS:
                left, right = self.alike([node.this, node.expression], scope)
                return f"{left.sql} {COMPARISONS[type(node)]} {right.sql}"
        raise UnsupportedError(node.sql("bigquery"))

    def computed(self, node: exp.Expression, scope: Scope) -> Typed:
        match node:
            case exp.Cast():
                safe = isinstance(node, exp.TryCast)
                return functions.cast(self.value(node.this, scope), type_named(node.to), safe=safe)
            case exp.Extract() if isinstance(node.expression, exp.AtTimeZone):
                zone = self.text([node.expression.args["zone"]])
                return functions.extract(node.name.upper(), self.value(node.expression.this, scope), zone)
            case exp.Extract():
                return functions.extract(node.name.upper(), self.value(node.expression, scope), None)
            case exp.Neg():
                return Typed(f"(-{coerce(self.value(node.this, scope), INT64).sql})", INT64)
            case exp.Add() | exp.Sub() | exp.Mul():
                return self.arithmetic(node, scope)
            case exp.CurrentDate() | exp.CurrentDatetime() | exp.CurrentTimestamp():
                return self.call(
                    node.key.upper().replace("CURRENT", "CURRENT_"), [node.this] if node.this else [], scope
                )
            case exp.Anonymous():
                return self.call(node.name.upper(), node.expressions, scope)
        raise UnsupportedError(node.sql("bigquery"))

    def arithmetic(self, node: exp.Expression, scope: Scope) -> Typed:
        sign = {"add": "+", "sub": "-", "mul": "*"}[node.key]
        left = self.value(node.this, scope)
        if isinstance(interval := node.expression.unnest(), exp.Interval) and sign != "*":
            # With the operator, a DATE becomes a DATETIME.
            amount = self.value(interval.this, scope)
            return functions.shift(functions.temporal(left, DATETIME), sign, amount, interval.text("unit"))
        right = self.value(node.expression, scope)
        if (left.type == DATE or left.literal is not None) and sign != "*":
            return functions.shift(coerce(left, DATE), sign, right, "DAY")
        return Typed(f"(CAST({coerce(left, INT64).sql} AS BIGINT) {sign} {coerce(right, INT64).sql})", INT64)

    def call(self, name: str, arguments: Sequence[exp.Expression], scope: Scope) -> Typed:
        match name, arguments:
            case "COALESCE" | "IFNULL" | "NULLIF", _:
                values = self.alike(arguments, scope)
                return Typed(f"{name}({', '.join(value.sql for value in values)})", values[0].type)
            case "LEAST" | "GREATEST", _:
                values = self.alike(arguments, scope)
                # DuckDB skips a NULL argument, where BigQuery returns NULL.
                known = " AND ".join(f"{value.sql} IS NOT NULL" for value in values)
                return Typed(f"if({known}, {name}({', '.join(value.sql for value in values)}), NULL)", values[0].type)
            case "MOD" | "DIV", [left, right]:
                first, second = (coerce(self.value(each, scope), INT64).sql for each in (left, right))
                return Typed(f"({first} {'%' if name == 'MOD' else '//'} {second})", INT64)
            case "MIN" | "MAX" | "SUM" | "ANY_VALUE" | "LOGICAL_OR" | "LAG", [argument]:
                value = self.value(argument, scope)
                return Typed(f"{name.replace('LOGICAL', 'BOOL')}({value.sql})", value.type)
            case ("COUNT", [exp.Star()]) | ("ROW_NUMBER", []):
                return Typed(f"{name}()", INT64)
            case "ARRAY", [query]:
                rows = self.one_column(query, scope)
                return Typed(f"ARRAY{rows.sql}", array_of(rows.type))
            case "ARRAY_AGG", [exp.IgnoreNulls(this=exp.Distinct(expressions=[argument]))]:
                value = self.value(argument, scope)
                return Typed(f"list_distinct(list({value.sql}))", array_of(value.type))
        return self.temporal_call(name, arguments, scope)

    def temporal_call(self, name: str, arguments: Sequence[exp.Expression], scope: Scope) -> Typed:
        def value(node: exp.Expression) -> Typed:
            return self.value(node, scope)

        def unit(node: exp.Expression) -> str:
            return node.sql("bigquery").upper()

        match name.split("_"), arguments:
            case ["CURRENT", kind], [*zone] if kind in TEMPORAL:
                return functions.convert(Typed(slot(CLOCK), TIMESTAMP), kind, self.text(zone))
            case ["DATE"], [_, _, _]:
                return Typed(f"make_date({', '.join(coerce(value(each), INT64).sql for each in arguments)})", DATE)
            case [kind], [first, *zone] if kind in TEMPORAL:
                return functions.convert(value(first), kind, self.text(zone))
            case [kind, "ADD" | "SUB" as verb], [first, exp.Interval() as interval] if kind in TEMPORAL:
                start, sign = functions.temporal(value(first), kind), "+" if verb == "ADD" else "-"
                return functions.shift(start, sign, value(interval.this), interval.text("unit"))
            case [kind, "TRUNC"], [first, part, *zone] if kind in TEMPORAL:
                whole = value(first)
                return functions.truncate(
                    whole if whole.type in TEMPORAL else coerce(whole, kind), unit(part), self.text(zone)
                )
            case [kind, "DIFF"], [end, start, part] if kind in TEMPORAL:
                return functions.difference(value(end), value(start), unit(part), kind)
            case ["LAST", "DAY"], [first, *parts]:
                return functions.last_day(value(first), unit(parts[0]) if parts else "MONTH")
            case ["FORMAT", kind], [exp.Literal() as pattern, first, *zone] if kind in TEMPORAL:
                return functions.format_as(pattern.name, functions.temporal(value(first), kind), self.text(zone))
            case ["PARSE", kind], [exp.Literal() as pattern, first, *zone] if kind in TEMPORAL:
                return functions.parse_as(pattern.name, value(first), kind, self.text(zone))
            case ["UNIX", "DATE" | "SECONDS" | "MILLIS" | "MICROS" as scale], [first]:
                return functions.to_unix(value(first), scale)
            case ["TIMESTAMP", "SECONDS" | "MILLIS" | "MICROS" as scale] | ["DATE", "FROM", "UNIX", scale], [first]:
                return functions.from_unix(value(first), scale)
        raise UnsupportedError(f"{name} with {len(arguments)} arguments")
