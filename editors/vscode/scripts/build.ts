// Writes dist/: the extension as one file, and the grammar.

import { writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { grammar } from "./grammar.ts";

buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
writeFileSync("dist/vox.tmLanguage.json", JSON.stringify(grammar()));
