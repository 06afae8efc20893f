import { fileURLToPath } from "node:url";

/** A path from the repository's root. */
export const project = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const SITE = project("web/dist");
