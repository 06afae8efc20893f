import assert from "node:assert/strict";
import { homedir } from "node:os";
import { test } from "node:test";
import manifest from "../package.json";
import { server } from "../src/server.ts";

test("the setting names the program, which is given no shell", () => {
  assert.deepEqual(server("/my tools/vox", ["--allow-c"], true), {
    command: "/my tools/vox",
    args: ["lsp", "--allow-c"],
    options: {},
  });
  assert.equal(server("", [], true).command, "vox");
  assert.equal(server("~/bin/vox", [], true).command, `${homedir()}/bin/vox`);
});

test("an untrusted workspace can neither set the path nor supply the program", () => {
  const settings = Object.keys(manifest.contributes.configuration.properties);
  assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, settings);
  assert.equal(server("target/debug/vox", [], false).options?.cwd, homedir());
});
