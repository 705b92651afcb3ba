"""Times prunelint on real projects, and beside another build of it. docs/performance.md describes the method."""

import os
import sys

from bench import PRUNELINT, medians, peak_megabytes


def main() -> None:
    other = os.environ.get("PRUNELINT_OTHER")
    for folder in sys.argv[1:]:
        commands = [[binary, "check", folder] for binary in (PRUNELINT, other) if binary]
        own, *others = medians(*([*command, "--jobs", "1"] for command in commands), rounds=11)
        [whole] = medians(commands[0], rounds=5)
        figures = f"CPU {own.cpu:.2f} s, wall {whole.wall:.2f} s, {peak_megabytes(commands[0]):.0f} MB"
        print(f"{folder}: {figures}", *(f"({own.cpu / each.cpu:.2f} of {each.cpu:.2f} s)" for each in others))


if __name__ == "__main__":
    main()
