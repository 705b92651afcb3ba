"""A stand-in for dbt's BigQuery adapter. It runs each job on a DuckDB file, and logs the job's text beside it."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import agate
import duckdb
import sqlglot
from dbt.adapters.base import AdapterPlugin, BaseRelation, Column, available
from dbt.adapters.contracts.connection import AdapterResponse, Credentials
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager
from sqlglot import exp

# This stands in for FORMAT('%T'), which spells a value as a literal of its type.
LITERAL = """CREATE OR REPLACE MACRO literal(x) AS CASE
    WHEN x IS NULL THEN 'NULL'
    WHEN typeof(x) = 'DATE' THEN 'DATE "' || x || '"'
    WHEN typeof(x) = 'TIMESTAMP' THEN 'DATETIME "' || x || '"'
    WHEN typeof(x) LIKE 'TIMESTAMP%' THEN 'TIMESTAMP "' || x || '"'
    ELSE x::VARCHAR END"""


def for_duckdb(node):
    if isinstance(node, exp.Format):
        return exp.func("literal", *node.expressions)
    if isinstance(node, exp.Column) and node.parent.arg_key == "expression" and node.find_ancestor(exp.Insert):
        # In BigQuery, the values of a MERGE's INSERT see the source alone.
        return exp.column(node.this, "DBT_INTERNAL_SOURCE")
    return node


@dataclass
class FileCredentials(Credentials):
    path: str = ""

    type = unique_field = "bigquery"

    def _connection_keys(self):
        return ("database", "schema")


class Connections(SQLConnectionManager):
    TYPE = "bigquery"

    @classmethod
    def open(cls, connection):
        connection.handle = duckdb.connect(connection.credentials.path, config={"autoinstall_known_extensions": False})
        connection.handle.execute(f"SET TimeZone = 'UTC'; {LITERAL}")
        connection.state = "open"
        return connection

    def execute(self, sql, auto_begin=False, fetch=False, limit=None):
        connection = self.get_thread_connection()
        with Path(connection.credentials.path).with_suffix(".jobs").open("a") as log:
            print(json.dumps([connection.name, sql]), file=log)
        for statement in filter(None, sqlglot.parse(sql, "bigquery")):
            cursor = connection.handle.execute(statement.transform(for_duckdb).sql("duckdb"))
        names = [column[0] for column in cursor.description]
        return self.get_response(cursor), self.get_result_from_cursor(cursor, limit) if fetch else agate.Table(
            [], names
        )

    @classmethod
    def get_response(cls, cursor):
        return AdapterResponse(_message="OK")

    def exception_handler(self, sql):
        return nullcontext()

    def begin(self):
        """BigQuery's adapter has no transactions either."""

    commit = clear_transaction = begin

    def cancel(self, connection):
        connection.handle.interrupt()


class Relation(BaseRelation):
    def quoted(self, identifier):
        return f"`{identifier}`"


class Field(Column):
    @property
    def quoted(self):
        return f"`{self.column}`"


class BigQueryAdapter(SQLAdapter):
    ConnectionManager = Connections
    Relation = Relation

    @classmethod
    def date_function(cls):
        return "CURRENT_TIMESTAMP()"

    @classmethod
    def quote(cls, identifier):
        return f"`{identifier}`"

    def rows(self, sql, *values):
        return self.connections.get_thread_connection().handle.execute(sql, values).fetchall()

    def list_schemas(self, database):
        return [name for (name,) in self.rows("SELECT schema_name FROM information_schema.schemata")]

    def list_relations_without_caching(self, schema_relation):
        names = self.rows("SELECT table_name FROM duckdb_tables() WHERE schema_name = ?", schema_relation.schema)
        return [Relation.create(schema_relation.database, schema_relation.schema, name, "table") for (name,) in names]

    @available.parse_list
    def get_columns_in_relation(self, relation):
        return [Field(*row[:2]) for row in self.rows(f"DESCRIBE {relation.schema}.{relation.identifier}")]

    @available
    def parse_partition_by(self, written):
        usual = {"data_type": "date", "granularity": "day", "time_ingestion_partitioning": False}
        return written and SimpleNamespace(**(usual | written))


Plugin = AdapterPlugin(BigQueryAdapter, FileCredentials, str(Path(__file__).parents[2] / "include" / "bigquery"))
