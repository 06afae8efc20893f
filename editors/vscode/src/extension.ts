import { commands, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { server } from "./server.ts";

let client: LanguageClient | undefined;
/** Each start or stop waits for the one before. */
let pending = Promise.resolve();

function inTurn(step: () => Promise<void>): Promise<void> {
  pending = pending.then(step, step);
  return pending;
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function start(outputChannel: LogOutputChannel): Promise<void> {
  const settings = workspace.getConfiguration("vox");
  const executable = server(settings.get("path", "vox"), settings.get("options", []), workspace.isTrusted);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "vox" }));
  client = new LanguageClient("vox", "Vox", executable, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch (error) {
    outputChannel.error(String(error));
    void window.showErrorMessage("Cannot run `vox lsp`. Put the compiler on PATH, or give its place in `vox.path`.");
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel("Vox", { log: true });
  const restart = () => inTurn(() => stop().finally(() => start(output)));
  context.subscriptions.push(
    output,
    commands.registerCommand("vox.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("vox")) await restart();
    }),
  );
  await restart();
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}
