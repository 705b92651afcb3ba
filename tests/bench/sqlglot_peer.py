"""Parses the files named in a list, and prints the CPU seconds and how many were accepted."""

import json
import logging
import sys
import time
from pathlib import Path

import sqlglot


def accepts(text: str) -> bool:
    try:
        sqlglot.parse(text, read="bigquery")
    except (sqlglot.errors.SqlglotError, RecursionError):
        return False
    return True


def main() -> None:
    logging.disable(logging.WARNING)
    texts = [Path(name).read_text(errors="replace") for name in Path(sys.argv[1]).read_text().splitlines()]
    start = time.process_time()
    accepted = sum(accepts(text) for text in texts)
    print(json.dumps({"seconds": time.process_time() - start, "accepted": accepted}))


if __name__ == "__main__":
    main()
