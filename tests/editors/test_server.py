"""The language server, through its standard input and output."""

import json
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from client import PRUNELINT, Client, Json, frame, place

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
SCHEMA = "CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day;\r\n"
SCAN = "DELETE d.t WHERE id = 1;\r\n"
WRAPPED = "DELETE d.t WHERE /* 😀é */ CAST(day AS STRING) = '2026-03-01';\r\n"
WHOLE = {"start": place(0, 0), "end": place(999, 0)}


def edited(text: str, edits: list[Json]) -> str:
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    data = b"".join(lines)
    for edit in reversed(edits):
        start, end = (sum(map(len, lines[: at["line"]])) + 2 * at["character"] for at in map(edit["range"].get, WHOLE))
        data = data[:start] + edit["newText"].encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


class Server(unittest.TestCase):
    def setUp(self) -> None:
        # A server that stays silent must fail its test, and not hang it.
        signal.signal(signal.SIGALRM, lambda *_: self.fail("no answer"))
        signal.alarm(120)
        self.addCleanup(signal.alarm, 0)
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a b%20#é"
        self.work.mkdir()
        self.uri = (self.work / "load.sql").as_uri()
        self.client = self.start()
        self.version = 0

    def start(self) -> Client:
        client = Client(self.work / "cache")
        self.enterContext(client.process)
        self.addCleanup(client.process.kill)
        return client

    def project(self, name: str) -> Path:
        return Path(shutil.copytree(CORPUS / name, self.work / name))

    def open(self, text: str, uri: str = "") -> list[Json]:
        self.client.open(uri or self.uri, text)
        return self.client.next_diagnostics(uri or self.uri)["diagnostics"]

    def ask(self, feature: str, uri: str = "", **params: object):
        return self.client.request(f"textDocument/{feature}", {"textDocument": {"uri": uri or self.uri}} | params)[
            "result"
        ]

    def rules(self, uri: str = "") -> list[str]:
        """What is shown once the messages so far have had their effect."""
        uri = uri or self.uri
        self.ask("hover", uri, position=place(0, 0))
        [*_, last] = (each["params"] for each in self.client.unread if each.get("params", {}).get("uri") == uri)
        return [each.get("code", each["message"]) for each in last["diagnostics"]]

    def retype(self, text: str, uri: str = "") -> None:
        self.version += 1
        self.client.change(uri or self.uri, self.version, WHOLE["start"], WHOLE["end"], text)

    def action(self, title: str, uri: str = "", line: int | None = None) -> Json:
        lines = WHOLE if line is None else {"start": place(line, 0), "end": place(line, 0)}
        actions = self.ask("codeAction", uri, range=lines, context={"diagnostics": []})
        [action] = (each for each in actions if each["title"].startswith(title))
        return action

    def apply(self, title: str, text: str, uri: str = "", line: int | None = None) -> str:
        text = edited(text, self.action(title, uri, line)["edit"]["changes"][uri or self.uri])
        self.retype(text, uri)
        return text

    def test_a_diagnostic_has_its_related_place_and_its_page(self) -> None:
        self.client.initialize()
        [diagnostic] = self.open(SCHEMA + SCAN)
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), ("unbounded-delete", 2))
        [related] = diagnostic["relatedInformation"]
        self.assertEqual((related["location"]["uri"], related["location"]["range"]["start"]), (self.uri, place(0, 51)))
        page = Path(unquote(diagnostic["codeDescription"]["href"].removeprefix("file://")))
        self.assertEqual(page.read_bytes(), subprocess.check_output([PRUNELINT, "rule", "unbounded-delete"]))
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})
        self.assertEqual(self.client.next_diagnostics(self.uri)["diagnostics"], [])

    def test_each_encoding_counts_its_own_units(self) -> None:
        for offered, column in (([], 27), (["utf-7", "utf-8"], 30), (["utf-32", "utf-16"], 26)):
            self.client = self.start()
            reply = self.client.initialize({"general": {"positionEncodings": offered}})
            self.assertIn(reply["result"]["capabilities"]["positionEncoding"], offered or ["utf-16"])
            [diagnostic] = self.open(SCHEMA + WRAPPED)
            self.assertEqual(diagnostic["range"]["start"], place(1, column))
            self.client.change(self.uri, 1, place(1, column), place(1, 9999), "day = '2026-03-01';")
            self.assertEqual(self.rules(), [])

    def test_a_byte_order_mark_and_a_buffer_without_a_file(self) -> None:
        self.client.initialize()
        [diagnostic] = self.open("\ufeff" + SCHEMA.strip() + SCAN, "untitled:Untitled-1")
        self.assertEqual(diagnostic["range"]["start"], place(0, 1 + len(SCHEMA.strip()) + SCAN.index("id")))

    def test_half_typed_sql_keeps_the_other_findings(self) -> None:
        self.client.initialize()
        self.open("")
        for typed in ("MERGE d.t USING (;", "MERGE d.t USING (SELECT ", "UPDATE d.t SET", "SELECT 'a", "SEL"):
            self.retype(f"{SCHEMA}{SCAN}{typed}\r\n{SCAN}")
            self.assertEqual(sorted(self.rules()), ["syntax-error", *["unbounded-delete"] * 2], typed)

    def test_fix_all_and_suppress(self) -> None:
        self.client.initialize()
        self.open(text := SCHEMA + WRAPPED + SCAN + WRAPPED)
        text = self.apply("Apply all safe", text)
        self.assertEqual(text, (SCHEMA + WRAPPED + SCAN + WRAPPED).replace("CAST(day AS STRING) = ", "day = DATE "))
        self.assertEqual(self.rules(), ["unbounded-delete"])
        self.assertIn("-- prunelint: ignore unbounded-delete\r\n" + SCAN, self.apply("Suppress", text, line=2))
        self.assertEqual(self.rules(), [])

    def test_hover_and_hints(self) -> None:
        self.client.initialize({"textDocument": {"hover": {"contentFormat": ["markdown"]}}})
        self.open(f"{SCHEMA}INSERT d.u SELECT * FROM d.t WHERE day >= CURRENT_DATE() - 3;\n\n{SCAN}")
        on_table = self.ask("hover", position=place(1, 26))["contents"]["value"]
        for part in ("source d.t: pruned", "layout: partitioned by day on `day`", "from 3 days before today", "why: "):
            self.assertIn(part, on_table)
        self.assertNotIn("d.u", on_table)
        on_load = self.ask("hover", position=place(1, 13))["contents"]["value"]
        for part in ("target d.u: not-read", "a retry stores its rows a second time"):
            self.assertIn(part, on_load)
        self.assertIsNone(self.ask("hover", position=place(2, 0)))
        hints = [(hint["position"]["line"], hint["label"]) for hint in self.ask("inlayHint", range=WHOLE)]
        self.assertEqual(hints, [(1, "insert target: not-read"), (3, "delete target: full")])

    def test_both_frameworks_are_mended_and_suppressed_side_by_side(self) -> None:
        self.client.initialize()
        dbt, dataform = self.project("bikes_dbt"), self.project("bikes_dataform")
        for path in (dbt / "models/marts/rides.sql", dataform / "definitions/rides.sqlx"):
            uri, text = path.as_uri(), path.read_text().replace("{{ config", "{{- config")
            for title in ("Unsafe: ", "Suppress"):
                self.assertEqual([each["code"] for each in self.open(text, uri)], ["unbounded-merge"])
                self.apply(title, text, uri)
                self.assertEqual(self.rules(uri), [])
                self.client.unread.clear()
        uri = (dataform / "definitions/new.js").as_uri()
        text = """publish("n", {type: "incremental", uniqueKey: ["id"], bigquery: {partitionBy: "day"}})
          .query(`SELECT id, day FROM raw.rides WHERE day >= CURRENT_DATE() - 3`);"""
        self.assertEqual([each["code"] for each in self.open(text, uri)], ["unbounded-merge"])
        self.apply("Suppress", text, uri)
        self.assertEqual(self.rules(uri), [])

    def test_edits_to_a_dataform_project_give_what_a_fresh_check_gives(self) -> None:
        self.client.initialize()
        root = self.work / "flow"
        layout = 'config { type: "table", schema: "raw", bigquery: { partitionBy: "day" } }\nselect 1 id, @d day'
        reader = 'config { type: "operations" }\ndelete ${ref("events")} where ${tests.first}'
        files = {
            "workflow_settings.yaml": "defaultDataset: mart",
            "includes/tests.js": 'module.exports = { first: "id = 1" };',
            "definitions/events.sqlx": layout,
            "definitions/reader.sqlx": reader,
        }
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for name in list(files)[1:]:
            self.open(files[name], (root / name).as_uri())
        fresh = Path(shutil.copytree(root, self.work / "fresh"))
        seen = []
        for name, text in (
            ("definitions/reader.sqlx", reader + " and day = current_date()"),
            ("definitions/events.sqlx", layout.replace('"day"', '"other"')),
            ("definitions/events.sqlx", layout.replace("type:", 'name: "renamed", type:')),
            ("definitions/events.sqlx", layout),
            ("definitions/reader.sqlx", reader.replace("}", "", 1)),
            ("definitions/reader.sqlx", reader),
            ("includes/tests.js", 'module.exports = { first: "day = current_date()" };'),
        ):
            self.retype(text, (root / name).as_uri())
            (fresh / name).write_text(text)
            command = [PRUNELINT, "check", fresh / "definitions/reader.sqlx", "--format", "json"]
            report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
            seen.append(self.rules((root / "definitions/reader.sqlx").as_uri()))
            self.assertEqual(seen[-1], [finding["rule"] for finding in report["findings"]], text)
        self.assertEqual([index for index, rules in enumerate(seen) if "unbounded-delete" in rules], [1, 5])

    def open_a_model_without_a_window(self) -> tuple[str, str]:
        uri = (self.project("bikes_dbt") / "models/marts/rides.sql").as_uri()
        text = "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}\n"
        text += "select id, day from raw.feed {% if is_incremental() %} where is_new {% endif %}\n"
        self.open(text, uri)
        return uri, text

    def test_a_quick_fix_creates_the_macro_file(self) -> None:
        self.client.initialize({"workspace": {"workspaceEdit": {"resourceOperations": ["create"]}}})
        uri, text = self.open_a_model_without_a_window()
        create, macros, model = self.action("Unsafe", uri)["edit"]["documentChanges"]
        path = self.work / "bikes_dbt/macros/prunelint.sql"
        self.assertEqual(create, {"kind": "create", "uri": path.as_uri()})
        path.write_text(edited("", macros["edits"]))
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 1}]})
        self.retype(edited(text, model["edits"]), uri)
        self.assertEqual(self.rules(uri), [])

    def test_a_client_that_cannot_create_files_is_not_offered_half_a_fix(self) -> None:
        self.client.initialize()
        uri, _ = self.open_a_model_without_a_window()
        actions = self.ask("codeAction", uri, range=WHOLE, context={"diagnostics": []})
        self.assertEqual([each["title"] for each in actions], ["Suppress `unbounded-merge` here"])

    def test_a_change_to_a_macro_or_an_upstream_model_checks_open_files_again(self) -> None:
        self.client.initialize()
        root = self.project("bikes_dbt")
        model, macro, upstream = (
            root / name for name in ("models/marts/rides.sql", "macros/days_back.sql", "models/staging/stg_rides.sql")
        )
        self.open(model.read_text(), model.as_uri())
        self.apply("Unsafe", model.read_text(), model.as_uri())
        self.assertEqual(self.open(macro.read_text(), macro.as_uri()), [])
        self.assertEqual(self.rules(model.as_uri()), [])
        self.client.unread.clear()
        self.retype(macro.read_text().replace("var('lookback_days')", "30"), macro.as_uri())
        [diagnostic] = self.client.next_diagnostics(model.as_uri())["diagnostics"]
        self.assertEqual(diagnostic["code"], "bound-narrower-than-source")
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": macro.as_uri()}})
        self.assertEqual(self.rules(model.as_uri()), [])
        upstream.write_text("{{ config(materialized='table', partition_by={'field': 'repaired_day'}) }} select 1")
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": upstream.as_uri(), "type": 2}]})
        self.assertEqual(self.rules(model.as_uri()), ["unbounded-source"])

    def test_a_change_to_the_configuration_or_a_catalog_checks_open_files_again(self) -> None:
        self.client.initialize({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertEqual(self.client.receive()["method"], "client/registerCapability")
        self.assertEqual(self.open(SCAN), [])
        for name, text, expected in (
            ("prunelint.toml", "catalog = ['schema.sql']", "schema.sql: cannot be read"),
            ("schema.sql", SCHEMA, "reads every partition"),
            ("schema.sql", "CREATE TABLE d.t (id INT64);", "no partitions"),
            ("prunelint.toml", "catalogue = []", "prunelint.toml:1:1: unknown key"),
        ):
            (self.work / name).write_text(text)
            self.client.notify("workspace/didChangeWatchedFiles", {"changes": []})
            [diagnostic] = self.client.next_diagnostics(self.uri)["diagnostics"]
            self.assertIn(expected, diagnostic["message"])

    def test_results_that_are_stale_are_dropped_and_a_request_can_be_cancelled(self) -> None:
        self.client.initialize()
        # The first check outlasts the sending of all the rest.
        self.client.open(self.uri, SCHEMA + "SELECT 1;" * 300_000)
        hover = {"textDocument": {"uri": self.uri}, "position": place(0, 0)}
        self.client.send(frame({"id": "slow", "method": "textDocument/hover", "params": hover}))
        self.client.notify("$/cancelRequest", {"id": "slow"})
        self.retype(SCHEMA + SCAN)
        self.assertEqual(self.client.reply_to("slow")["error"]["code"], -32800)
        self.assertEqual(self.client.next_diagnostics(self.uri)["version"], 1)

    def test_malformed_messages_get_errors_and_the_server_lives_on(self) -> None:
        self.assertEqual(self.client.request("shutdown")["error"]["code"], -32002)
        self.client.initialize()
        self.open(SCHEMA + SCAN)
        for data, code in (
            (frame(b"{"), -32700),
            (frame(b'"\xff"'), -32700),
            (b"Content-Length: many\r\n\r\n{}", -32700),
            (frame(b"[" * 100_000 + b"]" * 100_000), -32600),
            (frame({"id": [], "method": "shutdown"}), -32600),
            (frame({"method": 3}), -32600),
            (frame(b" " * 70_000_000), -32600),
        ):
            self.client.send(data)
            self.assertEqual(self.client.reply_to(None)["error"]["code"], code)
        self.client.notify("textDocument/didChange", {"textDocument": {"uri": self.uri}, "contentChanges": [{}]})
        self.assertEqual(self.client.receive()["method"], "window/logMessage")
        wrong = {"textDocument": {"uri": self.uri}, "position": place(-1, 0)}
        for method, params, code in (
            ("textDocument/hover", {}, -32602),
            ("textDocument/hover", wrong, -32602),
            ("$/unknown", {}, -32601),
            ("initialize", {}, -32600),
        ):
            self.assertEqual(self.client.request(method, params)["error"]["code"], code)
        self.assertEqual(len(self.ask("inlayHint", range=WHOLE)), 1)

    def test_it_exits_when_told_and_when_its_client_does(self) -> None:
        self.client.initialize()
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.assertEqual(self.client.request("textDocument/hover")["error"]["code"], -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)
        self.assertEqual(self.start().close(), 1)
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as editor:
            orphan = self.start()
            orphan.initialize(process=editor.pid)
        self.assertEqual(orphan.process.wait(), 1)
