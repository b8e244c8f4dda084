// Starts `aicc lsp`, and starts it again when the settings change.

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** Each restart waits for the one before, so that there is never a second server. */
let restarts = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("aicc");
  const restart = () => (restarts = restarts.then(stop).then(() => start(outputChannel)));
  const listener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("aicc")) restart();
  });
  context.subscriptions.push(outputChannel, listener);
  restart();
}

/** @returns {Promise<void>} */
function deactivate() {
  return restarts.then(stop);
}

/** @param {vscode.OutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = vscode.workspace.getConfiguration("aicc");
  const program = settings.get("path", "") || "aicc";
  const schemas = settings.get("schemas", "");
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const command = cwd && /[\\/]/.test(program) ? path.resolve(cwd, program) : program;
  const args = schemas ? ["lsp", "--schemas", schemas] : ["lsp"];
  // Every RON file, whichever extension colours it: the server passes over those that are not aicc's.
  const documentSelector = [
    { scheme: "file", pattern: "**/*.ron" },
    { scheme: "file", language: "aicc" },
    { scheme: "untitled", language: "aicc" },
  ];
  // Or VS Code would take aicc for a formatter of all those files, and format nothing in most.
  const initializationOptions = { formatByFile: true };
  const options = { documentSelector, initializationOptions, outputChannel };
  client = new LanguageClient("aicc", { command, args, options: { cwd } }, options);
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`"${command} ${args.join(" ")}" did not start. Check aicc.path and aicc.schemas.`);
  });
}

/** @returns {Promise<void>} */
async function stop() {
  // A client whose server never started refuses to stop.
  await client?.stop().catch(() => {});
  client = undefined;
}

module.exports = { activate, deactivate };
