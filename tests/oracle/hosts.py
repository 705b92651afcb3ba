"""Puts a script into a Python program, and finds out what such a program sends."""

import re
from types import SimpleNamespace

from terms import Dice

HEAD = "from google.cloud import bigquery\n\n"
AMOUNT = re.compile(r"(?<=INTERVAL )\d+|(?<= - )\d+\b")


def in_python(script: str, dice: Dice) -> str:
    """The amounts of its intervals become fields of the string."""
    amounts = AMOUNT.findall(script)
    names = [f"amount_{place}" for place in range(len(amounts))]
    fields = iter(names)
    named = AMOUNT.sub(lambda _: f"{{{next(fields)}}}", script)
    bindings = "".join(f"{name} = {amount}\n" for name, amount in zip(names, amounts, strict=True))
    match dice.choice(["positional", "percent", "named", "rebound"]):
        case "positional":
            before, text = "", f'"""{AMOUNT.sub("{}", script)}""".format({", ".join(amounts)})'
        case "percent":
            listed = "".join(f"{amount}, " for amount in amounts)
            before, text = "", f'"""{AMOUNT.sub("%s", script.replace("%", "%%"))}""" % ({listed})'
        case "named":
            before, text = bindings, f'f"""{named}"""'
        case _:
            rebindings = "".join(f"    {line}\n" for line in bindings.splitlines()) or "    pass\n"
            before, text = (
                "".join(f"{name} = 1\n" for name in names) + f"if len(__name__) > 0:\n{rebindings}",
                f'f"""{named}"""',
            )
    return f"{HEAD}{before}bigquery.Client().query({text}).result()\n"


def sent_by(program: str) -> str:
    sent: list[str] = []

    def query(sql: str) -> SimpleNamespace:
        sent.append(sql)
        return SimpleNamespace(result=list)

    library = SimpleNamespace(Client=lambda: SimpleNamespace(query=query))
    exec(program.removeprefix(HEAD), {"bigquery": library, "__name__": "load"})
    return "".join(sent)
