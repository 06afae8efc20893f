// The page, as a visitor uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe } from "node:test";
import { deflateSync } from "node:zlib";
import { tour } from "../scripts/examples.ts";
import { native } from "./command.ts";
import { ADDRESS, Playground, visit } from "./harness.ts";

const HELLO = 'Print "hello".';
const MINE = 'Print "mine".';
const ENDLESS = 'Print "started".\na number called n is 0.\nWhile true, increment n.';
const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

const finished = (output: string) => ({ status: "Finished", output });
const fragment = (json: string) => `#program=${deflateSync(json).toString("base64url")}`;
const linkTo = (source: string) => ADDRESS + fragment(JSON.stringify({ source, arguments: "", input: "" }));

describe("the editor", () => {
  visit("colours the text as it is typed", async (it) => {
    await it.write('(a note) Print "words". Print 42.');
    for (const [kind, text] of Object.entries({ comment: "a note", keyword: "Print", string: "words", number: "42" })) {
      await it.sees(`#source .${kind}`, text);
    }
  });

  visit("underlines and lists a mistake, and mends it", async (it) => {
    await it.write("a number called total is 3.\nPrint totel.");
    await it.sees(".cm-lintRange-error", "totel");
    await it.sees("#problems .error", /Line 2.*totel/);
    await it.press("Fix");
    await it.page.locator("#problems li").waitFor({ state: "detached" });
    assert.equal(await it.text("Program"), "a number called total is 3.\nPrint total.");
  });

  visit("describes a name under the mouse or the cursor", async (it) => {
    await it.write("a float called ratio is 1.5.\nPrint ratio.");
    await it.page.locator("#source .variable", { hasText: "ratio" }).last().hover();
    await it.sees(".cm-tooltip-hover", "float");
    await it.page.mouse.move(0, 0);
    await it.page.keyboard.press("Home");
    await it.page.keyboard.press("Control+i");
    await it.sees(".cm-tooltip-hover", "Print");
  });

  visit("completes a name, and a sentence with gaps", async (it) => {
    await it.write("a list called planets is [3, 1].\n");
    await it.page.keyboard.type("Sor");
    await it.page.getByRole("option", { name: /^Sort \w+$/ }).click();
    await it.page.keyboard.type("plan");
    await it.page.getByRole("option", { name: /^planets/ }).click();
    assert.equal(await it.text("Program"), "a list called planets is [3, 1].\nSort planets");
  });

  visit("formats, unless there is a syntax error", async (it) => {
    await it.write("If true then,\nPrint 1.\n");
    await it.press("Format");
    await it.sees("#source .cm-line", /^ {4}Print/);
    await it.write("If then then");
    await it.press("Format");
    await it.sees("#notice", "syntax error");
    assert.equal(await it.text("Program"), "If then then");
  });
});

describe("running", () => {
  visit("each step of the tour prints what the tour shows", async (it) => {
    for (const step of tour()) {
      assert.deepEqual(await it.run(), finished(step.output), step.title);
      await it.press("Next");
    }
  });

  visit("an example runs, or says that it needs Linux", async (it) => {
    await it.pick("lisp.vox");
    assert.match((await it.run()).output, /144\n$/);
    await it.pick("httpd.vox");
    assert.match((await it.run()).status, /needs Linux/);
  });

  visit("a program gets its arguments and input, and shows its errors and status", async (it) => {
    await it.field("Arguments").fill("größe 'two words'");
    await it.field("Standard input").fill("naïve\n");
    const ending = await it.run(`Print each word from arguments's all.
      Print the contents of standard input without newline.
      Write "alas\\n" to standard error. Exit 3.`);
    assert.deepEqual(ending, { status: "Exited with status 3", output: "größe\ntwo words\nnaïve\nalas\n" });
    await it.sees(".standard-error", "alas");
  });

  visit("an endless loop leaves the editor working, and Stop ends it", async (it) => {
    await it.write(ENDLESS);
    await it.press("Run");
    await it.sees("#output .cm-line", "started");
    await it.write("Print missing.");
    await it.sees("#problems", "missing");
    await it.press("Stop");
    assert.deepEqual(await it.ending(), { status: "Stopped", output: "started\n" });
    assert.deepEqual(await it.run(HELLO), finished("hello\n"));
  });

  visit("endless output is cut off", async (it) => {
    for (const source of ['While true, print "again".', 'While true, print "x" without newline.']) {
      const { status, output } = await it.run(source);
      assert.deepEqual([status, output.length], ["Stopped: its output passed 2 MB", 2_000_000]);
      assert.equal(await it.text("Program"), source);
    }
  });

  visit("a flood of tiny writes can be stopped", async (it) => {
    await it.write('While true, print "o", write "e\\n" to standard error.');
    await it.press("Run");
    await it.sees(".standard-error", "e");
    await it.press("Stop");
    assert.match((await it.ending()).output, /^o\ne\no\ne\n/);
  });

  visit("endless recursion is reported", async (it) => {
    const { status, output } = await it.run(
      "To dive with a number called n.\n dive of {n add 1}.\n Print n.\n\ndive of 1.",
    );
    assert.equal(status, "Exited with status 1");
    assert.match(output, /stack/);
  });

  visit("a failed compile shows why, and keeps the text", async (it) => {
    const { status, output } = await it.run("Print missing.");
    assert.equal(status, "It did not compile");
    assert.match(output, /^program\.vox:1:7: error: .*missing/);
    assert.equal(await it.text("Program"), "Print missing.");
  });

  visit("the compiler starts again after it runs out of stack", async (it) => {
    const { status } = await it.run(`Print ${"{1 add ".repeat(2400)}1${"}".repeat(2400)}.`);
    assert.match(status, /nested too deeply/);
    assert.deepEqual(await it.run(`Print ${"{1 add ".repeat(100)}1${"}".repeat(100)}.`), finished("101\n"));
  });

  visit("markup stays text in the output, the problems, a hover and the menu", async (it) => {
    assert.deepEqual(await it.run(`Print "${MARKUP}".`), finished(`${MARKUP}\n`));
    await it.write(
      `Print '${MARKUP}'.\n\n(${MARKUP} ![a](http://elsewhere.invalid/b.png))\nTo greet.\n    Print 1.\n\ngreet.`,
    );
    await it.sees("#problems", MARKUP);
    await it.page.keyboard.press("Home");
    await it.page.keyboard.press("Control+i");
    await it.sees(".cm-tooltip-hover", "alert(2)");
    assert.equal(await it.page.locator("body :is(img, script, a[href]):not(h1 *, .cm-widgetBuffer)").count(), 0);
  });
});

describe("targets", () => {
  visit("each one's assembly and download are the command's", async (it) => {
    const source = "For each n from 1 to 3,\n    Print n multiply arguments's count.\n";
    await it.write(source);
    await it.page.keyboard.press("ArrowUp");
    await it.page.getByRole("radio", { name: "Assembly" }).check();
    const menu = it.page.getByLabel("Target");
    const targets = await menu.locator("option").allInnerTexts();
    assert.deepEqual(targets, ["x86_64", "aarch64", "riscv64", "arm", "wasm32"]);
    for (const target of targets) {
      await menu.selectOption(target);
      await it.page.locator('#assembly[aria-busy="false"]').waitFor();
      await it.sees(".current-sentence", "program.vox:2:");
      assert.equal(await it.text("Assembly"), native(source, target, "--emit=asm")?.toString());
      const [download] = await Promise.all([it.page.waitForEvent("download"), it.press("Download")]);
      assert.equal(download.suggestedFilename(), target === "wasm32" ? "program.wasm" : "program");
      assert.deepEqual(readFileSync(await download.path()), native(source, target));
    }
  });
});

describe("the visitor's text", () => {
  visit("survives a reload, and is there in a new tab", async (it) => {
    await it.write(MINE);
    await it.field("Standard input").fill("bread");
    await it.page.reload();
    const other = new Playground(await it.page.context().newPage());
    await other.page.goto(ADDRESS);
    for (const tab of [it, other]) {
      assert.deepEqual([await tab.text("Program"), await tab.field("Standard input").inputValue()], [MINE, "bread"]);
    }
    await other.write("Print 1.");
    await it.write("Print 2.");
    await it.page.reload();
    assert.equal(await it.page.locator('[label="Your programs"] option:not([value=""])').count(), 2);
  });

  visit("comes back when picking an example is undone", async (it) => {
    await it.write(MINE);
    await it.field("Arguments").fill("my words");
    for (const undo of [() => it.press("Undo"), () => it.field("Program").press("Control+z")]) {
      await it.pick("grep.vox");
      assert.match(await it.text("Program"), /^\(grep/);
      await undo();
      assert.deepEqual([await it.text("Program"), await it.field("Arguments").inputValue()], [MINE, "my words"]);
    }
  });

  visit("outlasts a link that is opened, changed and reloaded", async (it) => {
    await it.pick("New program");
    await it.write(MINE);
    await it.page.goto(linkTo(HELLO));
    await it.sees("#notice", "from a link");
    await it.write("Print 7.");
    await it.page.reload();
    assert.equal(await it.text("Program"), "Print 7.");
    await it.pick(MINE);
    assert.equal(await it.text("Program"), MINE);
  });

  visit("is said to be unsaved when the browser's storage is full", async (it) => {
    await it.page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; 0");
    await it.write(HELLO);
    await it.sees("#notice", "will not store");
    assert.deepEqual(await it.run(), finished("hello\n"));
  });
});

describe("a link", () => {
  visit("holds the program, its arguments and its input, and runs nothing until asked", async (it) => {
    await it.write(`Print "{arguments's first} ✓ {the contents of standard input}".`);
    await it.field("Arguments").fill("one");
    await it.field("Standard input").fill(MARKUP);
    await it.press("Share");
    await it.sees("#notice", "copied");
    const link = await it.page.evaluate(() => navigator.clipboard.readText());
    await it.pick("hello.vox");
    await it.page.evaluate("localStorage.clear()");

    const other = new Playground(await it.page.context().newPage());
    const workers: string[] = [];
    other.page.on("worker", (worker) => workers.push(worker.url()));
    await other.page.goto(link);
    await other.sees("#notice", "has not been run");
    await other.sees("#source .string", "✓");
    assert.deepEqual([workers, await other.text("Output")], [[`${ADDRESS}compiler.js`], ""]);
    assert.deepEqual(await other.run(), finished(`one ✓ ${MARKUP}\n`));
  });

  visit("that is damaged or too large is refused, and changes nothing", async (it) => {
    await it.write(MINE);
    for (const [link, why] of [
      [linkTo(HELLO).slice(0, -6), "damaged"],
      [`${ADDRESS}#program=%%%`, "damaged"],
      [ADDRESS + fragment('{"source": 1}'), "damaged"],
      [linkTo(" ".repeat(50_000_000)), "at most 1 MB"],
    ] as const) {
      await it.page.goto(link);
      await it.sees("#notice", why);
      await it.press("Close");
      assert.equal(await it.text("Program"), MINE);
    }
  });
});

describe("the page", () => {
  visit("works by keyboard alone", async ({ page, sees, field }) => {
    const reached = [];
    for (let stop = 0; stop < 13; stop++) {
      await page.keyboard.press("Tab");
      reached.push(await page.evaluate(() => document.activeElement?.id));
    }
    const order = "programs run stop format share next source show-output target download output arguments input";
    assert.deepEqual(reached, order.split(" "));
    await field("Program").press("Control+a");
    await page.keyboard.insertText(ENDLESS);
    await page.keyboard.press("Control+Enter");
    await sees("#output .cm-line", "started");
    await page.keyboard.press("Control+.");
    await sees("#status", "Stopped");
  });

  visit(
    "fits a small phone",
    async (it) => {
      await it.page.getByRole("button", { name: "Run" }).tap();
      assert.deepEqual(await it.ending(), finished(tour()[0]?.output ?? ""));
      await it.press("Share");
      await it.sees("#notice", "link");
      for (const control of await it.page.locator(":is(button, select, input, textarea, .text):visible").all()) {
        const box = await control.boundingBox();
        assert.ok(box && box.x >= 0 && box.x + box.width <= 320 && box.height >= 24, String(control));
      }
    },
    { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true },
  );

  visit("is light or dark as the system is", async ({ page }) => {
    const brightness = (colour: string) => Number(/\d+/.exec(colour)?.[0]);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const paper = await page.locator("#writing").evaluate((it) => getComputedStyle(it).backgroundColor);
      const ink = await page.locator("#source .cm-content").evaluate((it) => getComputedStyle(it).color);
      assert.ok((brightness(paper) - brightness(ink)) * (colorScheme === "light" ? 1 : -1) > 180);
    }
  });

  visit("has a policy that refuses inline script", async ({ page }) => {
    const other = await page.context().browser()?.newPage();
    await other?.goto(ADDRESS);
    await assert.rejects(async () => other?.addScriptTag({ content: "window.ran = true" }), /Content Security Policy/);
    await other?.close();
  });
});
