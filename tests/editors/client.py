"""A small client of the language server, for its tests and its benchmark."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PRUNELINT = Path(__file__).resolve().parents[2] / "build" / "prunelint"

Json = dict[str, Any]


def frame(body: bytes | Json) -> bytes:
    data = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0"} | body).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(data), data)


def place(line: int, character: int) -> Json:
    return {"line": line, "character": character}


class Client:
    def __init__(self, cache: Path) -> None:
        env = os.environ | {"XDG_CACHE_HOME": str(cache)}
        self.process = subprocess.Popen([PRUNELINT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        self.unread: list[Json] = []
        self.count = 0

    def close(self) -> int:
        self.process.communicate(timeout=60)
        return self.process.returncode

    def send(self, data: bytes) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self) -> Json:
        assert self.process.stdout is not None
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
        self.process.stdout.readline()
        message: Json = json.loads(self.process.stdout.read(length))
        return message

    def notify(self, method: str, params: Json | None = None) -> None:
        self.send(frame({"method": method, "params": params or {}}))

    def reply_to(self, number: int | None) -> Json:
        while "method" in (message := self.receive()) or message["id"] != number:
            self.unread.append(message)
        return message

    def request(self, method: str, params: Json | None = None) -> Json:
        self.count += 1
        self.send(frame({"id": self.count, "method": method, "params": params or {}}))
        return self.reply_to(self.count)

    def initialize(self, capabilities: Json | None = None, process: int | None = None) -> Json:
        reply = self.request("initialize", {"processId": process, "rootUri": None, "capabilities": capabilities or {}})
        self.notify("initialized")
        return reply

    def open(self, uri: str, text: str) -> None:
        self.notify(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "sql", "version": 0, "text": text}}
        )

    def change(self, uri: str, version: int, start: Json, end: Json, text: str) -> None:
        changes = [{"range": {"start": start, "end": end}, "text": text}]
        self.notify(
            "textDocument/didChange", {"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}
        )

    def next_diagnostics(self, uri: str) -> Json:
        while True:
            message = self.unread.pop(0) if self.unread else self.receive()
            if message.get("method") == "textDocument/publishDiagnostics" and message["params"]["uri"] == uri:
                published: Json = message["params"]
                return published
