import { homedir } from "node:os";
import * as vscode from "vscode";
import { type DocumentFilter, LanguageClient } from "vscode-languageclient/node";
import { findBinary } from "./binary";

const SQL_LANGUAGES = ["sql", "jinja-sql", "sql-bigquery", "bigquery", "googlesql", "sqlx", "dataform"];
// By name too, so that it does not matter which extension has claimed a file.
const PATTERNS = ["**/*.{sql,sqlx,bqsql}", "**/{definitions,includes}/**/*.js", "**/*.{yml,yaml,py,tf}"];

let client: LanguageClient | undefined;

async function start(context: vscode.ExtensionContext, outputChannel: vscode.OutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("prunelint");
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const command = findBinary(settings.get("path", ""), context.extensionPath, cwd);
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  const documentSelector: DocumentFilter[] = [
    ...PATTERNS.map((pattern) => ({ scheme: "file", pattern })),
    ...SQL_LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
  ];
  client = new LanguageClient("prunelint", { command, args, options: { cwd } }, { documentSelector, outputChannel });
  await client.start();
}

async function report(error: unknown): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "prunelint");
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("prunelint");
  // Restarts wait for one another, so that two servers never run.
  let latest = Promise.resolve();
  const restart = (): void => {
    latest = latest
      .then(deactivate)
      .then(() => start(context, output))
      .catch((error: unknown) => void report(error));
  };
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("prunelint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("prunelint") && restart()),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}
