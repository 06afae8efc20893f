// The visitor's own programs, kept in the browser. Each has a key of its own, so nothing that is opened
// later, from a link, the examples or another tab, is ever written over one.

import { asProgram, isSame, type Program } from "./program.ts";

const DRAFT_PREFIX = "vox draft ";
const TAB_KEY = "vox tab";

/** A program, and where it came from. With neither a key nor an example, that was a link. */
export interface Sheet {
  program: Program;
  /** Where it is saved. It has no key until the visitor changes it. */
  key?: string;
  /** The title of the example that it began as. */
  example?: string;
}

interface Draft extends Sheet {
  key: string;
  savedAt: number;
}

/** Storage may be refused, and other pages of the same origin share it. */
function read(storage: "localStorage" | "sessionStorage", key: string): Draft | undefined {
  try {
    const draft = JSON.parse(window[storage].getItem(key) ?? "") as Draft;
    return asProgram(draft.program) && draft;
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function drafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX));
    return keys.flatMap((key) => read("localStorage", key) ?? []).sort((one, other) => other.savedAt - one.savedAt);
  } catch {
    return [];
  }
}

/** What this tab showed before it was reloaded, or else the latest draft. */
export function lastSheet(): Sheet | undefined {
  return read("sessionStorage", TAB_KEY) ?? drafts()[0];
}

export function rememberForTab(sheet: Sheet): void {
  sessionStorage.setItem(TAB_KEY, JSON.stringify(sheet));
}

/** Saves a change to a sheet, and gives its key. A draft whose text is emptied is thrown away. */
export function save(before: Sheet, program: Program): string {
  const stored = before.key === undefined ? undefined : read("localStorage", before.key);
  // If another tab has changed the draft meanwhile, the two part ways.
  const key = stored && isSame(stored.program, before.program) ? stored.key : DRAFT_PREFIX + String(Math.random());
  if (program.source.trim() === "") localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify({ ...before, program, key, savedAt: Date.now() } satisfies Draft));
  return key;
}
