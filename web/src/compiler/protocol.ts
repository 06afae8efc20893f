// What the page asks of the compiler, and what it answers. compiler/src/answers.rs is the other side.
// Offsets count UTF-16 units, as JavaScript's do.

export interface Range {
  from: number;
  to: number;
}

export interface Highlight extends Range {
  /** A semantic token type of the Language Server Protocol. */
  kind: string;
}

export interface Edit extends Range {
  insert: string;
}

export interface Problem extends Range {
  severity: "error" | "warning";
  message: string;
  /** Labels and advice, a line each. */
  notes: string[];
  /** The edits that mend it, if the compiler has a proposal. */
  fix: Edit[];
}

export interface Hover extends Range {
  code: string;
  markdown: string;
}

export interface Completion {
  label: string;
  kind: string;
  detail: string;
  markdown: string;
  text: string;
  snippet: string | null;
}

export interface Built {
  /** The errors, as text. */
  report: string;
  /** Null after an error. */
  product: Uint8Array<ArrayBuffer> | null;
}

/** A program's text, and the machine that it is meant for. */
export interface Subject {
  path: string;
  source: string;
  target: string;
}

interface Exchanges {
  targets: [object, string[]];
  analyse: [{ subject: Subject }, { highlights: Highlight[]; problems: Problem[] }];
  hover: [{ subject: Subject; offset: number }, Hover | null];
  complete: [{ subject: Subject; offset: number }, Range & { items: Completion[] }];
  format: [{ subject: Subject }, Edit[] | null];
  executable: [{ subject: Subject }, Built];
  assembly: [{ subject: Subject }, Built];
}

export type Kind = keyof Exchanges;
export type Question<K extends Kind> = Exchanges[K][0];
export type Answer<K extends Kind> = Exchanges[K][1];

/** The compiler knows the program as this name with `.vox`, and reports of failures hold that. */
export const PROGRAM_NAME = "program";
/** The target whose programs a browser can run. */
export const BROWSER_TARGET = "wasm32";

export function about(source: string, target: string): { subject: Subject } {
  return { subject: { path: `${PROGRAM_NAME}.vox`, source: source.toWellFormed(), target } };
}

/**
 * The compiler is shipped compressed, since a plain server would send all its megabytes as they are, and Brotli
 * saves a quarter more than gzip. Some servers would declare a `.br` file's encoding, and it would be unpacked twice.
 */
export const PACKED_COMPILER = "compiler.brotli";
