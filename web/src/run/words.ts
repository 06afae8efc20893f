/** Splits arguments as a shell does: at spaces, but for quotes and backslashes. Nothing is expanded. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  const pieces = /(\s+)|'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|(['"])|(.)/gsu;
  for (const [, space, single, double, escaped, unclosed, plain] of line.matchAll(pieces)) {
    if (unclosed) throw new Error(`The arguments have a ${unclosed} that is never closed.`);
    if (space && word !== undefined) words.push(word);
    word = space ? undefined : (word ?? "") + (single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain ?? "");
  }
  return word === undefined ? words : [...words, word];
}
