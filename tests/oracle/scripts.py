"""Turns a BigQuery script into steps for DuckDB, refusing what BigQuery would refuse."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from datatypes import INT64, NULL, InvalidError, Typed, UnsupportedError, coerce, storage
from dialect import parse, split
from queries import Relation, Scope, Translator, type_named

# The clock moves at this statement alone, so an edit that adds statements does not shift it.
TIME_PASSES = "SELECT 'time passes'"
ENDS_OF_TIME = re.compile(r"'(999\d|000\d)-")


@dataclass(frozen=True)
class Execute:
    sql: str


@dataclass(frozen=True)
class Assign:
    variable: str
    sql: str
    storage: str


@dataclass(frozen=True)
class Wait:
    pass


@dataclass(frozen=True)
class Tick:
    """The next statement reads the clock anew."""


@dataclass(frozen=True)
class Refuse:
    """The script fails if the condition holds."""

    sql: str
    message: str


Step = Execute | Assign | Wait | Tick | Refuse


@dataclass
class Program:
    steps: list[Step] = field(default_factory=list)
    written: set[str] = field(default_factory=set)  # These tables outlast the script.


@dataclass
class Block:
    variables: list[str] = field(default_factory=list)
    takes_declarations: bool = True


@dataclass
class Transaction:
    first_step: int
    written: set[str] = field(default_factory=set)


class Compiler(Translator):
    def __init__(self, script: str, tables: Mapping[str, Relation]) -> None:
        # The check doubles each expression, and nothing but a literal comes near the ends of the range.
        super().__init__(tables, checks_range=bool(ENDS_OF_TIME.search(script)))
        self.lasting = {table.sql for table in tables.values()}
        self.program = Program()
        self.blocks = [Block()]
        self.transaction: Transaction | None = None
        for text in split(script):
            self.statement(text)
            if not self.transaction:
                self.program.steps.append(Tick())
        if len(self.blocks) != 1 or self.transaction:
            raise InvalidError("a block or a transaction is left open")

    def statement(self, text: str) -> None:
        words = text.upper().split()
        self.blocks[-1].takes_declarations &= words[0] == "DECLARE"
        match words:
            case ["DECLARE", *_]:
                self.declare(text)
            case ["SET", *_]:
                self.set_variables(text)
            case ["ASSERT", *_]:
                test = parse(f"SELECT {re.sub(r'(?is)^ASSERT|AS +[^ ].[^()]*$', '', text)}").expressions[0]
                self.program.steps.append(Refuse(f"NOT {self.condition(test, Scope())}", "an assertion fails"))
            case ["BEGIN"]:
                self.blocks.append(Block())
            case ["END"] if len(self.blocks) > 1:
                for name in self.blocks.pop().variables:
                    del self.variables[name]
            case ["BEGIN", "TRANSACTION"] if not self.transaction:
                self.transaction = Transaction(len(self.program.steps))
            case ["COMMIT" | "ROLLBACK" as verb, *_] if self.transaction:
                if verb == "ROLLBACK":
                    self.roll_back(self.transaction)
                self.transaction = None
            case ["BEGIN" | "END" | "COMMIT" | "ROLLBACK", *_]:
                raise InvalidError(f"{text} is out of place")
            case _ if text == TIME_PASSES:
                self.program.steps.append(Wait())
            case _:
                self.program.steps.append(Execute(self.change(parse(text))))

    def roll_back(self, transaction: Transaction) -> None:
        """The engine holds DuckDB's own transaction, so the script's is undone from copies."""
        for place, table in enumerate(sorted(transaction.written)):
            self.program.steps.insert(transaction.first_step, Execute(f"CREATE TABLE saved_{place} AS FROM {table}"))
            restore = f"DELETE FROM {table}; INSERT INTO {table} FROM saved_{place}; DROP TABLE saved_{place}"
            self.program.steps.append(Execute(restore))

    def declare(self, text: str) -> None:
        found = re.fullmatch(r"(?is)DECLARE\s+(\w+(?:\s*,\s*\w+)*)\s*(.*?)\s*(?:\bDEFAULT\b(.*))?", text)
        if not found or not self.blocks[-1].takes_declarations:
            raise InvalidError("DECLARE must open a script or a block")
        value = self.value(parse(f"SELECT {found[3] or 'NULL'}").expressions[0], Scope())
        kind = type_named(parse(f"CAST(NULL AS {found[2]})").args["to"]) if found[2] else value.type
        for name in re.findall(r"\w+", found[1].lower()):
            if name in self.variables:
                raise InvalidError(f"the variable {name} is declared twice")
            self.variables[name] = INT64 if kind == NULL else kind
            self.blocks[-1].variables.append(name)
            self.assign(name, value)

    def set_variables(self, text: str) -> None:
        left, _, right = text[len("SET") :].partition("=")
        names, node = re.findall(r"\w+", left.lower()), parse(f"SELECT {right}").expressions[0]
        if len(names) == 1:
            values = [self.value(node, Scope())]
        elif isinstance(node, exp.Subquery):
            row = self.select(node.this, Scope())
            values = [Typed(f'(SELECT "{name}" FROM ({row.sql}))', kind) for name, kind in row.columns.items()]
        else:
            raise UnsupportedError(text)
        if len(names) != len(values):
            raise InvalidError("SET has more names than values, or fewer")
        for name, value in zip(names, values, strict=True):
            self.assign(name, value)

    def assign(self, name: str, value: Typed) -> None:
        if name not in self.variables:
            raise InvalidError(f"the variable {name} is not declared")
        kind = self.variables[name]
        self.program.steps.append(Assign(name, coerce(value, kind).sql, storage(kind)))

    def target(self, node: exp.Expression) -> Relation:
        table = self.table(node, Scope())
        self.program.written |= {table.sql} & self.lasting
        if self.transaction:
            self.transaction.written.add(table.sql)
        return table

    def change(self, node: exp.Expression) -> str:
        match node:
            case exp.Merge():
                return self.merge(node)
            case exp.Update() | exp.Delete():
                return self.update_or_delete(node)
            case exp.Insert():
                table = self.target(node.this.this if isinstance(node.this, exp.Schema) else node.this)
                rows = self.query(node.expression, Scope())
                values = [Typed(f'"{name}"', kind) for name, kind in rows.columns.items()]
                names, items = self.stored(table, node.this.expressions, values)
                return f"INSERT INTO {table.sql} ({names}) SELECT {items} FROM ({rows.sql})"
            case exp.Create() if node.expression:
                return self.create(node)
            case exp.TruncateTable():
                return f"DELETE FROM {self.target(node.expressions[0]).sql}"
            case exp.Drop() if node.this.name in self.tables:
                return f"DROP TABLE {self.tables.pop(node.this.name).sql}"
        raise UnsupportedError(node.sql("bigquery"))

    def create(self, node: exp.Create) -> str:
        rows = self.query(node.expression, Scope())
        if not node.find(exp.TemporaryProperty):
            if self.transaction:
                raise InvalidError("a transaction cannot create a lasting table")
            table = self.target(node.this)
            self.tables[f"{node.this.db}.{node.this.name}"] = Relation(table.sql, rows.columns)
            return f"CREATE OR REPLACE TABLE {table.sql} AS {rows.sql}"
        if node.this.name in self.tables and not node.args.get("replace"):
            raise InvalidError(f"the table {node.this.name} exists")
        table = self.tables[node.this.name] = Relation(f'main."temporary {node.this.name}"', rows.columns)
        return f"CREATE OR REPLACE TABLE {table.sql} AS {rows.sql}"

    def stored(self, table: Relation, listed: Sequence[exp.Expression], values: Sequence[Typed]) -> tuple[str, str]:
        """The columns that an INSERT fills, and its values in their types."""
        names = [column.name.lower() for column in listed] or list(table.columns)
        if len(names) != len(values) or not set(names) <= set(table.columns):
            raise InvalidError("the values of an INSERT do not fit its columns")
        items = (coerce(value, table.columns[name]).sql for name, value in zip(names, values, strict=True))
        return ", ".join(f'"{name}"' for name in names), ", ".join(items)

    def assignments(self, node: exp.Expression, table: Relation, scope: Scope) -> str:
        return ", ".join(
            f'"{pair.this.name}" = {coerce(self.value(pair.expression, scope), table.columns[pair.this.name]).sql}'
            for pair in node.expressions
        )

    def update_or_delete(self, node: exp.Expression) -> str:
        named = node.this or node.args["tables"][0]
        table = self.target(named)
        alias, target = self.source(named, Scope())
        ranges, joined = {alias: table.columns}, ""
        if node.args.get("from_"):
            other, source = self.source(node.args["from_"].this, Scope())
            ranges[other], joined = source.columns, f" FROM {source.sql}"
        if not node.args.get("where"):
            raise InvalidError("UPDATE and DELETE need a WHERE")
        where = self.condition(node.args["where"].this, Scope(ranges))
        if isinstance(node, exp.Delete):
            return f"DELETE FROM {target.sql} WHERE {where}"
        return f"UPDATE {target.sql} SET {self.assignments(node, table, Scope(ranges))}{joined} WHERE {where}"

    def merge(self, node: exp.Merge) -> str:
        table = self.target(node.this)
        (ours, target), (theirs, source) = (self.source(each, Scope()) for each in (node.this, node.args["using"]))
        both = Scope({ours: target.columns, theirs: source.columns})
        if node.args["on"].find(exp.Table):
            raise InvalidError("a subquery in the ON of a MERGE reads a table")
        sql = f"MERGE INTO {target.sql} USING {source.sql} ON {self.condition(node.args['on'], both)}"
        for when in node.args["whens"].expressions:
            if when.args["matched"]:
                kind, scope = "MATCHED", both
            elif when.args["source"]:
                kind, scope = "NOT MATCHED BY SOURCE", Scope({ours: target.columns})
            else:
                kind, scope = "NOT MATCHED", Scope({theirs: source.columns})
            test = f" AND {self.condition(when.args['condition'], scope)}" if when.args.get("condition") else ""
            sql += f" WHEN {kind}{test} THEN {self.action(when.args['then'], table, scope)}"
        return sql

    def action(self, node: exp.Expression, table: Relation, scope: Scope) -> str:
        if isinstance(node, exp.Update):
            return f"UPDATE SET {self.assignments(node, table, scope)}"
        if not isinstance(node, exp.Insert):
            return "DELETE"
        values = [self.value(each, scope) for each in node.expression.expressions] if node.expression else []
        listed = node.this.expressions if node.this else []
        return "INSERT ({}) VALUES ({})".format(*self.stored(table, listed, values or list(scope.star("").values())))


def compile_script(script: str, tables: Mapping[str, Relation]) -> Program:
    return Compiler(script, tables).program
