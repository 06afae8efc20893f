// The `vox` command, against which the page's compiler is held.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { project } from "../scripts/paths.ts";

const VOX = process.env.VOX ?? project("target/debug/vox");

const folder = mkdtempSync(join(tmpdir(), "vox-playground-"));
after(() => {
  rmSync(folder, { recursive: true });
});

/** What `vox program.vox` makes, or null if it refuses. */
export function native(source: string, target: string, ...options: string[]): Buffer | null {
  writeFileSync(join(folder, "program.vox"), source);
  try {
    const words = ["program.vox", "--target", target, "-o", "-", ...options];
    return execFileSync(VOX, words, { cwd: folder, stdio: "pipe", maxBuffer: Infinity });
  } catch (error) {
    if ((error as { status?: number }).status === 1) return null;
    throw error;
  }
}
