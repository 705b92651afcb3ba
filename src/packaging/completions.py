"""Shell completions, made from what the program itself lists."""

import re
import subprocess
from pathlib import Path


def commands_of(binary: Path) -> dict[str, list[str]]:
    """Each command with the words that may follow it."""

    def output(*arguments: str) -> str:
        return subprocess.check_output([binary, *arguments], text=True)

    names = re.findall(r"^  ([\w-]+) ", output("--help").split("COMMANDS:")[1], re.MULTILINE)
    words = {name: re.findall(r"^ +(?:-\w, +)?(--[a-z-]+)", output(name, "--help"), re.MULTILINE) for name in names}
    words["rule"] += [line.split()[0] for line in output("rule").splitlines()]
    return words


def completions(binary: Path) -> dict[str, str]:
    """By file name."""
    commands = commands_of(binary)
    names = " ".join(commands)
    cases = "".join(f'    {name}) listed="{" ".join(words)}" ;;\n' for name, words in commands.items())
    bash = f"""_prunelint() {{
  local listed="{names}"
  [ "$COMP_CWORD" -eq 1 ] || case ${{COMP_WORDS[1]}} in
{cases}  esac
  COMPREPLY=($(compgen -W "$listed" -- "${{COMP_WORDS[COMP_CWORD]}}"))
}}
complete -o default -F _prunelint prunelint
"""
    zsh = f"""#compdef prunelint
local listed="{names}"
(( CURRENT == 2 )) || case $words[2] in
{cases}esac
compadd -- ${{=listed}}
(( CURRENT == 2 )) || _files
"""
    fish = f"complete -c prunelint -n __fish_use_subcommand -f -a '{names}'\n"
    for name, words in commands.items():
        for word in words:
            offer = f"-l {word[2:]}" if word.startswith("--") else f"-f -a {word}"
            fish += f"complete -c prunelint -n '__fish_seen_subcommand_from {name}' {offer}\n"
    return {"prunelint.bash": bash, "_prunelint": zsh, "prunelint.fish": fish}
