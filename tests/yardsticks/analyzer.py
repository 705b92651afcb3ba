"""Asks Google's analyzer whether a script is valid. It knows single statements, so names are kept track of here."""

import atexit
import json
import os
import re
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from datatypes import InvalidError
from dialect import split
from queries import PARAMETERS

HERE = Path(__file__).resolve().parent
PACKAGES = HERE.parents[1] / ".env" / "analyzer" / "node_modules"
# BigQuery has none of these.
FOREIGN_FEATURES = re.compile(
    "NANOS|ARRAY_(EQUALITY|ORDERING)|GROUP_BY_ARRAY|DISALLOW|DISABLE|SPANNER|PROTO|ANONYM|PRIVACY"
)
NEWER_FEATURES = [
    "FEATURE_V_1_3_QUALIFY",
    "FEATURE_INTERVAL_TYPE",
    "FEATURE_JSON_TYPE",
    "FEATURE_V_1_3_ALLOW_DASHES_IN_TABLE_NAME",
]
STATEMENTS = [
    "QUERY",
    "INSERT",
    "UPDATE",
    "DELETE",
    "MERGE",
    "TRUNCATE",
    "CREATE_TABLE",
    "CREATE_TABLE_AS_SELECT",
    "CREATE_VIEW",
]
Message = dict[str, Any]


class Service:
    def __init__(self) -> None:
        environment = os.environ | {"NODE_PATH": str(PACKAGES)}
        command = ["node", str(HERE / "analyzer.cjs")]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        atexit.register(self.process.communicate)
        released = self.call("getLanguageOptions", {"maximumFeatures": True})["enabledLanguageFeatures"]
        self.language = {
            "productMode": "PRODUCT_EXTERNAL",
            "reservedKeywords": ["QUALIFY"],
            "enabledLanguageFeatures": [each for each in released if not FOREIGN_FEATURES.search(each)]
            + NEWER_FEATURES,
            "supportedStatementKinds": [f"RESOLVED_{each}_STMT" for each in STATEMENTS],
        }

    def call(self, method: str, request: Message) -> Message:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"method": method, "request": request}), file=self.process.stdin, flush=True)
        answer: Message = json.loads(self.process.stdout.readline())
        return answer


@cache
def service() -> Service:
    return Service()


def find(message: Any, key: str) -> Any:
    """A statement keeps what it inherits in nested messages."""
    if not isinstance(message, dict):
        return None
    return message.get(key) or next(
        filter(None, (find(each, key) for name, each in message.items() if name != "query")), None
    )


@cache
def columns_from(request: str) -> list[Message] | str:
    """The columns that the statement gives or creates, or why it is refused."""
    language, message = service().language, json.loads(request)
    message["simpleCatalog"]["builtinFunctionOptions"] = {"languageOptions": language}
    message["options"]["languageOptions"] = language
    answer = service().call("analyze", message)
    if "refusal" in answer:
        return str(answer["refusal"])
    listed = find(answer, "columnDefinitionList") or find(answer, "outputColumnList") or []
    return [{"name": each["name"], "type": each["column"]["type"]} for each in listed]


def catalog_of(tables: dict[str, list[Message]]) -> Message:
    """A name in backticks is one word, and one without them a path."""
    datasets = {name.split(".")[0] for name in tables if "." in name}
    within = {
        each: {
            name.removeprefix(f"{each}."): columns for name, columns in tables.items() if name.startswith(f"{each}.")
        }
        for each in datasets
    }
    return {
        "table": [{"name": name, "column": columns} for name, columns in tables.items()],
        "catalog": [catalog_of(within[each]) | {"name": each} for each in sorted(datasets)],
    }


class Script:
    def __init__(self) -> None:
        self.tables: dict[str, list[Message]] = {}
        self.blocks: list[dict[str, Message]] = [{}]
        self.takes_declarations = True

    @property
    def variables(self) -> dict[str, Message]:
        return {name: kind for block in self.blocks for name, kind in block.items()}

    def analyze(self, sql: str, *wanted: Message) -> list[Message]:
        named = {name: columns for name, columns in self.tables.items() if name.split(".")[-1] in sql}
        constants = [{"namePath": [name], "type": kind, "value": {}} for name, kind in self.variables.items()]
        parameters = [{"name": name[1:], "type": {"typeKind": f"TYPE_{kind}"}} for name, kind in PARAMETERS.items()]
        request = {
            "sqlStatement": sql,
            "simpleCatalog": catalog_of(named) | {"name": "project", "constant": constants},
            "options": {"queryParameters": parameters, "targetColumnTypes": wanted},
        }
        columns = columns_from(json.dumps(request))
        if isinstance(columns, str):
            raise InvalidError(columns)
        return columns

    def declare(self, names: str, kind: str, default: str) -> None:
        if not self.takes_declarations:
            raise InvalidError("a declaration follows another statement")
        own = self.analyze(f"SELECT CAST(NULL AS {kind})" if kind else f"SELECT {default}")[0]["type"]
        if kind and default:
            self.analyze(f"SELECT {default}", own)
        for name in re.findall(r"\w+", names.lower()):
            if name in self.variables:
                raise InvalidError(f"{name} is declared twice")
            self.blocks[-1][name] = own

    def assign(self, names: str, value: str) -> None:
        kinds = [self.analyze(f"SELECT {name}")[0]["type"] for name in re.findall(r"\w+", names)]
        struct = {"typeKind": "TYPE_STRUCT", "structType": {"field": [{"fieldType": each} for each in kinds]}}
        self.analyze(f"SELECT {value}", struct if "(" in names else kinds[0])

    def run(self, sql: str) -> None:
        def shaped(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, sql, re.IGNORECASE | re.DOTALL)

        if found := shaped(r"DECLARE\s+(\w+(?:\s*,\s*\w+)*)\s*(.*?)\s*(?:\bDEFAULT\b(.*))?"):
            return self.declare(*found.groups(""))
        self.takes_declarations = bool(shaped("BEGIN"))
        if shaped("BEGIN"):
            self.blocks.append({})
        elif shaped("END") and len(self.blocks) > 1:
            self.blocks.pop()
        elif found := shaped(r"SET\s+([\w\s,()]+)=(.*)"):
            self.assign(*found.groups())
        elif found := shaped(r"(?:ELSE)?IF\b(.*?)\bTHEN\s+((?:[A-Z]+\s).*)|ASSERT\b(.*?)(?:\bAS\s+['\"].*)?"):
            self.analyze(f"SELECT {found[1] or found[3]}", {"typeKind": "TYPE_BOOL"})
            self.run_all(found[2] or "")
        elif found := shaped(r"ELSE\s+(.*)"):
            self.run_all(found[1])
        elif found := shaped(r"DROP\s+TABLE\s+(?:IF\s+EXISTS\s+)?(\S+)"):
            self.tables.pop(found[1].replace("`", ""), None)
        elif found := shaped(r"CREATE\s.*?\b(?:TABLE|VIEW)\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w.`-]+).*"):
            self.tables[found[1].replace("`", "")] = self.analyze(sql)
        elif not shaped(r"(BEGIN|COMMIT|ROLLBACK)(\s+TRANSACTION)?|END\s+IF"):
            self.analyze(sql)
        return None

    def run_all(self, script: str) -> None:
        for sql in split(script):
            self.run(sql)


def refusal(earlier: str, sql: str) -> str:
    """It is empty if the analyzer accepts the script. The tables are the lasting ones that `earlier` creates."""
    setup, script = Script(), Script()
    for statement in split(earlier):
        with suppress(InvalidError):
            setup.run(statement)
    script.tables = {name: columns for name, columns in setup.tables.items() if "." in name}
    try:
        script.run_all(sql)
    except InvalidError as error:
        return str(error).partition("\n")[0] or type(error).__name__
    return ""
