import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

const NAME = process.platform === "win32" ? "prunelint.exe" : "prunelint";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over, since they would let a checkout supply the program. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, name));
}

/** A setting that is wrong is an error, so that no other program runs in its place. */
export function findBinary(setting: string, extensionFolder: string, workspaceFolder: string): string {
  let candidates = [join(extensionFolder, "bin", NAME), ...onPath(NAME)];
  if (setting !== "") {
    const path = setting.replace(/^~(?=[/\\])/, homedir());
    candidates = /[/\\]/.test(path) ? [resolve(workspaceFolder, path)] : onPath(path);
  }
  const found = candidates.find(isProgram);
  if (found !== undefined) return found;
  throw new Error(
    setting === ""
      ? "prunelint was not found: none is bundled, and none is on PATH. Install it, or set prunelint.path."
      : "prunelint was not found: the setting prunelint.path names no program.",
  );
}
