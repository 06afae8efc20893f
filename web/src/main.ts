// Ties the page's controls to the editor, the compiler and the program's thread.

import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { Compiler } from "./compiler/client.ts";
import { about, BROWSER_TARGET, PROGRAM_NAME } from "./compiler/protocol.ts";
import { Desk } from "./desk.ts";
import { byId, element } from "./dom.ts";
import { Assembly } from "./editor/assembly.ts";
import { language, showColours } from "./editor/language.ts";
import { Output } from "./editor/output.ts";
import { messageOf } from "./errors.ts";
import { LINK_PREFIX, pack, unpack } from "./link.ts";
import { notify } from "./notice.ts";
import { showProblems } from "./problems.ts";
import { isSame } from "./program.ts";
import { launch } from "./run/client.ts";
import { splitWords } from "./run/words.ts";

/** The build fills this in from the compiler. */
declare const TARGETS: string[];

/** How long the typing must pause before problems and assembly follow it. */
const PAUSE_MILLISECONDS = 350;

const target = byId("target", HTMLSelectElement);
const stopButton = byId("stop", HTMLButtonElement);
const tabs = { output: byId("show-output", HTMLInputElement), assembly: byId("show-assembly", HTMLInputElement) };

const compiler = new Compiler();
const output = new Output(byId("output", HTMLElement));
const assembly = new Assembly(byId("assembly", HTMLElement));
const desk = new Desk([
  language(compiler, () => target.value),
  EditorView.updateListener.of(({ selectionSet, docChanged }) => {
    if (selectionSet && !docChanged) followCursor();
  }),
]);
const { view } = desk;

const subject = () => about(desk.program.source, target.value);

function setStatus(text: string, className: "" | "busy" | "good" | "bad" = ""): void {
  Object.assign(byId("status", HTMLElement), { textContent: text, className });
}

// ---- Following the text

let revision = 0;
let isAnalysing = false;

/** Colours follow each key at once. Whatever is typed meanwhile waits for the next round. */
async function analyse(): Promise<void> {
  const current = ++revision;
  assembly.expire();
  if (isAnalysing) return;
  isAnalysing = true;
  const { highlights, problems } = await compiler.ask("analyse", subject()).catch((error: unknown) => ({
    highlights: [],
    problems: [{ from: 0, to: 0, severity: "error" as const, message: messageOf(error), notes: [], fix: [] }],
  }));
  isAnalysing = false;
  if (current !== revision) return analyse();
  showColours(view, highlights);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  if (current !== revision) return;
  showProblems(view, problems);
  await list();
}

async function list(): Promise<void> {
  if (!tabs.assembly.checked) return;
  const current = revision;
  const listing = await compiler
    .ask("assembly", subject())
    .then(({ product, report }) => (product ? new TextDecoder().decode(product) : report), messageOf);
  if (current !== revision) return;
  assembly.show(listing);
  followCursor();
}

function followCursor(): void {
  if (tabs.assembly.checked) assembly.follow(view.state.doc.lineAt(view.state.selection.main.head).number);
}

// ---- Commands

let running: AbortController | undefined;

async function run(): Promise<void> {
  stop();
  const { signal } = (running = new AbortController());
  const { source, arguments: line, input } = desk.program;
  stopButton.ariaDisabled = "false";
  tabs.output.checked = true;
  output.clear();
  setStatus("Compiling…", "busy");
  try {
    const words = [PROGRAM_NAME, ...splitWords(line)];
    const { product, report } = await compiler.ask("executable", about(source, BROWSER_TARGET), signal);
    if (!product) {
      const native = await compiler.ask("executable", about(source, TARGETS[0] ?? ""), signal);
      output.print({ text: native.product ? report : native.report, isError: true });
      setStatus(native.product ? "This program needs Linux. Download it to run it." : "It did not compile", "bad");
      return;
    }
    setStatus("Running…", "busy");
    const ending = await launch({ executable: product, words, input }, output.print.bind(output), signal);
    if ("failure" in ending) setStatus(`Stopped: ${ending.failure}`, "bad");
    else if (ending.status !== 0) setStatus(`Exited with status ${ending.status}`, "bad");
    else setStatus(`Finished in ${Math.ceil(ending.milliseconds).toLocaleString("en")} ms`, "good");
  } catch (error) {
    if (!signal.aborted) setStatus(messageOf(error), "bad");
  } finally {
    if (!signal.aborted) finish();
  }
}

function stop(): void {
  if (!running) return;
  running.abort();
  setStatus("Stopped");
  finish();
}

function finish(): void {
  running = undefined;
  stopButton.ariaDisabled = "true";
  output.flush();
}

async function format(): Promise<void> {
  const { doc } = view.state;
  const changes = await compiler.ask("format", subject());
  if (!changes) throw new Error("A program with a syntax error cannot be formatted.");
  if (view.state.doc === doc) view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

async function download(): Promise<void> {
  const machine = target.value;
  const { product, report } = await compiler.ask("executable", subject());
  if (!product) throw new Error(`There is nothing to download. ${report.split("\n", 1).join("")}`);
  const isNative = machine !== BROWSER_TARGET;
  const name = isNative ? PROGRAM_NAME : `${PROGRAM_NAME}.wasm`;
  const link = byId("downloaded", HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([product], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  const size = `${product.length.toLocaleString("en")} bytes`;
  if (isNative)
    notify(`${size}, for Linux on ${machine}. To run it:`, element("code", {}, `chmod +x ${name} && ./${name}`));
  else notify(`${size}, for any host of WASI preview 1.`);
}

async function share(): Promise<void> {
  history.replaceState(null, "", await pack(desk.program));
  const field = element("input", { readOnly: true, value: location.href, ariaLabel: "Link" });
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied.", field);
  } catch {
    notify("Copy this link.", field);
    field.select();
  }
}

async function openLink(): Promise<void> {
  if (!location.hash.startsWith(LINK_PREFIX)) return;
  const program = await unpack(location.hash);
  if (!isSame(program, desk.program)) desk.open({ program }, "This program came from a link, and has not been run.");
}

// ---- Wiring

const command = (action: () => Promise<void>) => () => {
  action().catch((error: unknown) => {
    notify(messageOf(error));
  });
};

for (const [id, action] of Object.entries({ run, format, download, share })) {
  byId(id, HTMLButtonElement).onclick = command(action);
}
stopButton.onclick = stop;
tabs.assembly.onchange = command(list);
target.onchange = command(analyse);
onhashchange = command(openLink);

desk.onchange = (isAnother) => {
  // The address must not hold a program that is no longer the one shown.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (isAnother) {
    stop();
    output.clear();
    setStatus("");
    showProblems(view, []);
  }
  void analyse();
};

function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): (() => void) | undefined {
  if (key === "Enter" && (ctrlKey || metaKey)) return command(run);
  if (key === "." && (ctrlKey || metaKey)) return stop;
  if (code === "KeyF" && altKey && shiftKey) return command(format);
  return undefined;
}

addEventListener(
  "keydown",
  (event) => {
    const action = shortcut(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  },
  { capture: true },
);

target.append(...TARGETS.map((name) => new Option(name)));
void analyse();
command(openLink)();
