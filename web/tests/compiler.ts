// The site's compiler, outside a browser.

import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { SITE } from "../scripts/paths.ts";
import { instantiate } from "../src/compiler/instance.ts";
import { PACKED_COMPILER } from "../src/compiler/protocol.ts";

export const ask = await instantiate(brotliDecompressSync(readFileSync(`${SITE}/${PACKED_COMPILER}`)));
