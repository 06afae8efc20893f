import { homedir } from "node:os";
import { join } from "node:path";
import type { Executable } from "vscode-languageclient/node";

/** How to start the server, given the settings `vox.path` and `vox.options`. */
export function server(path: string, options: string[], isTrusted: boolean): Executable {
  const command = path.startsWith("~/") ? join(homedir(), path.slice(2)) : path || "vox";
  // It otherwise starts in the workspace, where a relative path would find the workspace's own program.
  return { command, args: ["lsp", ...options], options: isTrusted ? {} : { cwd: homedir() } };
}
