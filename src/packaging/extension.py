"""Packs the VS Code extension, with the program inside it."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

PACK = "require('@vscode/vsce').createVSIX(JSON.parse(process.argv[1]))"


def bundle(tools: Path, output: Path) -> list[Path]:
    """Returns the folders of the packages that went into it."""
    listing = output.with_suffix(".meta")
    options = ["--bundle", "--minify", "--platform=node", "--external:vscode", "--log-level=error"]
    esbuild = str(tools / "node_modules/.bin/esbuild")
    subprocess.check_call(
        [esbuild, "src/extension.ts", *options, f"--outfile={output}", f"--metafile={listing}"], cwd=tools
    )
    inputs = json.loads(listing.read_text())["inputs"]
    listing.unlink()
    found = (re.match(r".*node_modules/(@[^/]+/)?[^/]+", name) for name in inputs)
    return sorted({tools / match[0] for match in found if match})


def licence_in(package: Path) -> str:
    [licence] = (path for path in package.iterdir() if path.name.lower().startswith("licen"))
    return f"\n==== {package.name} ====\n\n{licence.read_text(encoding='utf-8')}"


def write_vsix(path: Path, tools: Path, target: str, version: str, binary: Path, notices: str) -> None:
    """`tools` is a copy of editors/vscode with its packages installed."""
    with tempfile.TemporaryDirectory() as name:
        stage = Path(name)
        manifest = json.loads((tools / "package.json").read_text()) | {"version": version}
        (stage / "package.json").write_text(json.dumps(manifest, indent=2))
        (stage / ".vscodeignore").touch()
        (stage / "bin").mkdir()
        shutil.copy(binary, stage / "bin")
        shutil.copy(tools / "README.md", stage)
        licences = "".join(map(licence_in, bundle(tools, stage / "extension.js")))
        (stage / "THIRD-PARTY-NOTICES.txt").write_text(notices + licences, encoding="utf-8")
        options = {"cwd": name, "packagePath": str(path.resolve()), "target": target, "dependencies": False}
        options |= {"allowMissingRepository": True, "skipLicense": True}
        subprocess.check_output(["node", "--eval", PACK, json.dumps(options)], cwd=tools)
