export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Engines agree on neither the type of this error nor its wording. */
export function isStackOverflow(error: unknown): boolean {
  return /call stack|too much recursion/i.test(messageOf(error));
}
