// The files of one run, held in memory. It starts with only /tmp, and fails as Linux's filesystems do.
// A path is a string with a character for each byte, since a name need not be UTF-8.

import { fail } from "./errno.ts";

const CAPACITY = 256 << 20;
/** What a name counts for, so that endless empty files fill the disk too. */
const ENTRY_BYTES = 1024;
const LONGEST_NAME = 255;
const MOST_LINKS_FOLLOWED = 40;

export const now = () => BigInt(Date.now()) * 1_000_000n;

let inodes = 0;

export abstract class Inode {
  /** WASI's `filetype`. */
  abstract readonly type: number;
  readonly number = ++inodes;
  names = 0;
  size = 0;
  accessed = now();
  modified = this.accessed;
}

export class File extends Inode {
  readonly type = 4;
  /** Zero from `size` on. */
  bytes = new Uint8Array();
}

export class Folder extends Inode {
  readonly type = 3;
  readonly entries = new Map<string, Inode>();
  parent: Folder = this;
}

export class Link extends Inode {
  readonly type = 7;

  constructor(readonly target: string) {
    super();
    this.size = target.length;
  }
}

/** Where a path leads. Its last name may be missing. */
export interface Place {
  folder: Folder;
  name: string;
  inode: Inode | undefined;
}

export class Disk {
  readonly root = Object.assign(new Folder(), { names: 1 });
  #used = 0;

  constructor() {
    this.add(this.find(this.root, "tmp", false), new Folder());
  }

  find(start: Folder, path: string, follows: boolean): Place {
    if (path === "") fail("NOENT");
    let place: Place = { folder: start, name: ".", inode: start };
    let links = 0;
    const names = path.split("/");
    for (let name; (name = names.shift()) !== undefined;) {
      const folder = place.inode;
      // A slash at the end asks for a folder, which may be yet to make.
      if (name === "" && !folder) continue;
      if (!(folder instanceof Folder)) fail(folder ? "NOTDIR" : "NOENT");
      if (name === "") continue;
      if (name.length > LONGEST_NAME) fail("NAMETOOLONG");
      const inode = name === "." ? folder : name === ".." ? folder.parent : folder.entries.get(name);
      place = { folder, name, inode };
      if (inode instanceof Link && (follows || names.length > 0)) {
        if (++links > MOST_LINKS_FOLLOWED) fail("LOOP");
        names.unshift(...inode.target.split("/"));
        place.inode = inode.target.startsWith("/") ? this.root : folder;
      }
    }
    return place;
  }

  add<T extends Inode>(place: Place, inode: T): T {
    if (place.inode) fail("EXIST");
    if (place.folder.names === 0) fail("NOENT");
    this.#charge(ENTRY_BYTES);
    place.folder.entries.set(place.name, inode);
    place.folder.modified = now();
    inode.names++;
    if (inode instanceof Folder) inode.parent = place.folder;
    return inode;
  }

  remove(place: Place, asFolder: boolean): void {
    const inode = place.inode ?? fail("NOENT");
    if (inode instanceof Folder !== asFolder) fail(asFolder ? "NOTDIR" : "ISDIR");
    if (inode instanceof Folder && inode.entries.size > 0) fail("NOTEMPTY");
    this.#unlist(place, inode);
  }

  rename(from: Place, to: Place): void {
    const inode = from.inode ?? fail("NOENT");
    if (inode === to.inode) return;
    if (!from.folder.entries.has(from.name)) fail("BUSY");
    for (let above = to.folder; above !== this.root; above = above.parent) {
      if (above === inode) fail("INVAL");
    }
    if (to.inode) this.remove(to, inode instanceof Folder);
    this.add({ ...to, inode: undefined }, inode);
    this.#unlist(from, inode);
  }

  resize(file: File, size: number): void {
    if (size > CAPACITY) fail("NOSPC");
    if (file.names > 0) this.#charge(size - file.size);
    if (size > file.bytes.length || size < file.size) {
      // Doubling keeps a run of small writes linear.
      const bytes = new Uint8Array(size < file.size ? size : Math.max(size, 2 * file.size));
      bytes.set(file.bytes.subarray(0, size));
      file.bytes = bytes;
    }
    file.size = size;
    file.modified = now();
  }

  #unlist({ folder, name }: Place, inode: Inode): void {
    if (!folder.entries.delete(name)) fail("INVAL");
    folder.modified = now();
    inode.names--;
    this.#charge(-ENTRY_BYTES - (inode instanceof File && inode.names === 0 ? inode.size : 0));
  }

  #charge(bytes: number): void {
    if (this.#used + bytes > CAPACITY) fail("NOSPC");
    this.#used += bytes;
  }
}
