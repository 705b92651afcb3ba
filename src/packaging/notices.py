"""The licences of the libraries that are linked into the program, from their installed packages."""

import json
from pathlib import Path

LINKED = (
    "antlr-cpp-runtime",
    "cli11",
    "fmt",
    "gperftools",
    "libabseil-static",
    "nlohmann_json",
    "quickjs",
    "tomlplusplus",
    "tzdata",
    "utfcpp",
    "yaml",
)

RUNTIME = """On Linux it also holds the GNU C Library (LGPL-2.1-or-later), and GCC's libstdc++ and libgcc
(GPL-3.0-or-later WITH GCC-exception-3.1). `./dev build` links the program anew from its source, against any
version of them.
"""


def licence_of(name: str, prefix: Path) -> str:
    [record] = (prefix / "conda-meta").glob(f"{name}-[0-9]*.json")
    package = json.loads(record.read_text())
    files = sorted(
        path for path in Path(package["extracted_package_dir"], "info/licenses").rglob("*") if path.is_file()
    )
    texts = [path.read_text(encoding="utf-8") for path in files]
    if not texts and name == "utfcpp":
        # Its package has no licence file, and its header starts with the licence.
        texts = [next(prefix.glob("include/**/utf8.h")).read_text(encoding="utf-8").split("#if")[0]]
    if not texts:
        raise SystemExit(f"package: no licence of {name} is in the package cache; remove .env/build and try again")
    return f"==== {name} {package['version']} ({package['license']}) ====\n\n" + "\n".join(texts)


def notices(prefix: Path) -> str:
    return "\n".join(["prunelint holds the libraries below.", RUNTIME, *(licence_of(name, prefix) for name in LINKED)])
