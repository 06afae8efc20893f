// Builds the site into web/dist. With `--quick` the compiler is not optimised, and builds again in seconds.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";
import { instantiate } from "../src/compiler/instance.ts";
import { about, BROWSER_TARGET, PACKED_COMPILER } from "../src/compiler/protocol.ts";
import { examples } from "./examples.ts";
import { project, SITE } from "./paths.ts";

const RUST_TARGET = "wasm32-unknown-unknown";
/** For the variables whose addresses are taken. The engine's own stack, which is smaller, runs out first. */
const STACK_BYTES = 32 << 20;

function buildCompiler(isQuick: boolean): Buffer<ArrayBuffer> {
  const folder = project("web/compiler/target");
  const options = [
    "--locked",
    "--target",
    RUST_TARGET,
    "--target-dir",
    folder,
    "--profile",
    isQuick ? "dev" : "release",
  ];
  execFileSync("cargo", ["rustc", ...options, "--", `-Clink-arg=-zstack-size=${STACK_BYTES}`], {
    cwd: project("web/compiler"),
    stdio: "inherit",
  });
  return readFileSync(`${folder}/${RUST_TARGET}/${isQuick ? "debug" : "release"}/vox_web.wasm`);
}

const { values } = parseArgs({ options: { quick: { type: "boolean", default: false } } });
const compiler = buildCompiler(values.quick);
const ask = await instantiate(compiler);
const runsInBrowser = (source: string) => ask("executable", about(source, BROWSER_TARGET)).product !== null;

rmSync(SITE, { recursive: true, force: true });
await build({
  absWorkingDir: project("web/src"),
  entryPoints: [
    { in: "index.html", out: "index" },
    { in: "icon.svg", out: "icon" },
    { in: "page.css", out: "page" },
    { in: "main.ts", out: "page" },
    { in: "compiler/worker.ts", out: "compiler" },
    { in: "run/worker.ts", out: "runner" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  define: { EXAMPLES: JSON.stringify(examples(runsInBrowser)), TARGETS: JSON.stringify(ask("targets", {})) },
  bundle: true,
  minify: true,
  outdir: SITE,
});
const params = { [constants.BROTLI_PARAM_QUALITY]: values.quick ? 1 : 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(`${SITE}/${PACKED_COMPILER}`, brotliCompressSync(compiler, { params }));
console.log(`The playground is in ${SITE}`);
