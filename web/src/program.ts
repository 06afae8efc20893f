/** All that a visitor types. It is what is saved, what a link holds, and what an example fills in. */
export interface Program {
  source: string;
  arguments: string;
  input: string;
}

export interface Example extends Program {
  group: string;
  title: string;
  /** For a step of the tour, what the tour says of it, in Markdown. */
  guide?: string;
}

/** Takes the program out of data that came from outside, if it holds one. */
export function asProgram(data: unknown): Program | undefined {
  const { source, arguments: words, input } = Object(data) as Record<string, unknown>;
  const isProgram = typeof source === "string" && typeof words === "string" && typeof input === "string";
  return isProgram ? { source, arguments: words, input } : undefined;
}

export function isSame(one: Program, other: Program): boolean {
  return one.source === other.source && one.arguments === other.arguments && one.input === other.input;
}
