// The calls of WASI preview 1 that Vox's runtime makes, over a disk in memory. Records are laid out as
// in WASI's `typenames.witx`.
//
// The usual shim for browsers would give programs wrong answers: it makes a folder that exists without
// complaint, writes to a file opened for reading, and cuts short an argument that is not ASCII.

import { isStackOverflow } from "../errors.ts";
import { Disk, File, Folder, Inode, Link, now, type Place } from "./disk.ts";
import { Errno, fail } from "./errno.ts";

export interface Process {
  /** With the program's name first. */
  words: string[];
  input: Uint8Array;
  write(bytes: Uint8Array, isError: boolean): void;
  sleep(milliseconds: number): void;
}

const RIGHTS = { read: 1n << 1n, write: 1n << 6n, all: (1n << 30n) - 1n };
const OPEN = { create: 1, folder: 2, exclusive: 4, truncate: 8 };
const TIMES = { accessed: 1, accessedNow: 2, modified: 4, modifiedNow: 8 };
const APPEND = 1;
const FOLLOW = 1;
const REALTIME_CLOCK = 0;
const ROOT_DESCRIPTOR = 3;
const MOST_DESCRIPTORS = 1024;

/** Standard input, output or error, which behave as pipes. */
class Stream extends Inode {
  readonly type = 0;
}

interface Descriptor {
  inode: Inode;
  rights: bigint;
  flags: number;
  position: number;
  /** A folder's entries when its listing began, so that removing one does not hide the next. */
  listing?: [string, Inode][];
}

interface Exports {
  memory: WebAssembly.Memory;
  _start(): void;
  out_of_stack?(): void;
}

class Exit extends Error {
  constructor(readonly status: number) {
    super("exit");
  }
}

/** Runs a module to its end, and gives its exit status. */
export function execute(executable: BufferSource, process: Process): number {
  const module = new WebAssembly.Module(executable);
  const known: Record<string, ((...values: never[]) => void) | undefined> = calls(process, () => program.memory.buffer);
  const imported = WebAssembly.Module.imports(module).map(({ name }) => {
    const call = known[name] ?? (() => fail("NOSYS"));
    return [name, (...values: unknown[]) => errnoOf(call, values)] as const;
  });
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(imported) });
  const program = instance.exports as unknown as Exports;
  try {
    try {
      program._start();
    } catch (error) {
      if (isStackOverflow(error)) program.out_of_stack?.();
      throw error;
    }
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.status;
    throw error;
  }
}

function errnoOf(call: (...values: never[]) => void, values: unknown[]): number {
  try {
    // An address past 2 GiB arrives as a negative number.
    call(...(values.map((it) => (typeof it === "number" ? it >>> 0 : it)) as never[]));
    return 0;
  } catch (error) {
    if (error instanceof Errno) return error.number;
    throw error;
  }
}

function calls(process: Process, memory: () => ArrayBuffer) {
  const disk = new Disk();
  const [input, output, errors] = [new Stream(), new Stream(), new Stream()];
  const opened = (inode: Inode, rights: bigint, flags = 0): Descriptor => ({ inode, rights, flags, position: 0 });
  const descriptors: (Descriptor | undefined)[] = [
    opened(input, RIGHTS.read),
    opened(output, RIGHTS.write),
    opened(errors, RIGHTS.write),
    opened(disk.root, RIGHTS.all),
  ];
  const words = process.words.map((word) => new TextEncoder().encode(`${word}\0`));

  const view = () => new DataView(memory());
  const bytes = (address: number, length: number) => new Uint8Array(memory(), address, length);
  const text = (address: number, length: number) =>
    Array.from(bytes(address, length), (byte) => String.fromCharCode(byte)).join("");
  const encoded = (name: string) => Uint8Array.from(name, (character) => character.charCodeAt(0));
  function put32(address: number, ...values: number[]) {
    for (const [index, value] of values.entries()) view().setUint32(address + 4 * index, value, true);
  }
  function put64(address: number, ...values: (number | bigint)[]) {
    for (const [index, value] of values.entries()) view().setBigUint64(address + 8 * index, BigInt(value), true);
  }
  /** Copies as much as there is room for, and gives the count. */
  function copy(from: Uint8Array, to: Uint8Array): number {
    to.set(from.subarray(0, to.length));
    return Math.min(from.length, to.length);
  }
  /** Hands `move` each buffer of an array of `iovec`, and gives the total that it moved. */
  function transfer(vectors: number, count: number, move: (buffer: Uint8Array) => number): number {
    let total = 0;
    for (let at = vectors; at < vectors + 8 * count; at += 8) {
      total += move(bytes(view().getUint32(at, true), view().getUint32(at + 4, true)));
    }
    return total;
  }

  function descriptor(number: number, rights = 0n): Descriptor {
    const it = descriptors[number];
    return it && (it.rights & rights) === rights ? it : fail("BADF");
  }
  const fileOf = ({ inode }: Descriptor) => (inode instanceof File ? inode : fail("ISDIR"));
  const folderOf = ({ inode }: Descriptor) => (inode instanceof Folder ? inode : fail("NOTDIR"));
  const place = (base: number, path: number, length: number, lookup = 0) =>
    disk.find(folderOf(descriptor(base)), text(path, length), (lookup & FOLLOW) !== 0);
  const existing = ({ inode }: Place) => inode ?? fail("NOENT");

  function describe(inode: Inode, to: number) {
    put64(to, 1, inode.number, inode.type, inode.names, inode.size, inode.accessed, inode.modified, inode.modified);
  }
  function setTimes(inode: Inode, accessed: bigint, modified: bigint, which: number) {
    if (which & TIMES.accessed) inode.accessed = accessed;
    if (which & TIMES.accessedNow) inode.accessed = now();
    if (which & TIMES.modified) inode.modified = modified;
    if (which & TIMES.modifiedNow) inode.modified = now();
  }

  return {
    proc_exit(status: number) {
      throw new Exit(status & 0xff);
    },
    args_sizes_get(count: number, size: number) {
      put32(count, words.length);
      put32(
        size,
        words.reduce((total, word) => total + word.length, 0),
      );
    },
    args_get(addresses: number, to: number) {
      for (const [index, word] of words.entries()) {
        put32(addresses + 4 * index, to);
        to += copy(word, bytes(to, word.length));
      }
    },
    environ_sizes_get(count: number, size: number) {
      put32(count, 0);
      put32(size, 0);
    },
    environ_get() {
      // There are no variables to write.
    },
    random_get(to: number, length: number) {
      crypto.getRandomValues(bytes(to, length));
    },
    clock_time_get(clock: number, _precision: bigint, to: number) {
      put64(to, clock === REALTIME_CLOCK ? now() : Math.round(performance.now() * 1e6));
    },
    /** Only `Wait` polls, for one span of time, since nothing here ever has to be waited for. */
    poll_oneoff(subscription: number, event: number, _count: number, events: number) {
      process.sleep(Number(view().getBigUint64(subscription + 24, true)) / 1e6);
      put64(event, view().getBigUint64(subscription, true), 0, 0, 0);
      put32(events, 1);
    },

    fd_prestat_get(number: number, to: number) {
      if (number !== ROOT_DESCRIPTOR) fail("BADF");
      put32(to, 0, "/".length);
    },
    fd_prestat_dir_name(_number: number, to: number, length: number) {
      copy(encoded("/"), bytes(to, length));
    },
    fd_fdstat_get(number: number, to: number) {
      const { inode, flags, rights } = descriptor(number);
      put64(to, inode.type | (flags << 16), rights, RIGHTS.all);
    },
    fd_filestat_get(number: number, to: number) {
      describe(descriptor(number).inode, to);
    },
    fd_filestat_set_size(number: number, size: bigint) {
      const { inode, rights } = descriptor(number);
      if (!(inode instanceof File && rights & RIGHTS.write) || size < 0) fail("INVAL");
      disk.resize(inode, Number(size));
    },
    fd_filestat_set_times(number: number, accessed: bigint, modified: bigint, which: number) {
      setTimes(descriptor(number).inode, accessed, modified, which);
    },
    fd_sync(number: number) {
      if (descriptor(number).inode instanceof Stream) fail("INVAL");
    },
    fd_close(number: number) {
      descriptor(number);
      descriptors[number] = undefined;
    },
    fd_seek(number: number, offset: bigint, whence: number, to: number) {
      const it = descriptor(number);
      if (it.inode instanceof Stream) fail("SPIPE");
      const position = ([0, it.position, it.inode.size][whence] ?? fail("INVAL")) + Number(offset);
      if (position < 0) fail("INVAL");
      put64(to, (it.position = position));
    },
    fd_read(number: number, vectors: number, count: number, total: number) {
      const it = descriptor(number, RIGHTS.read);
      const contents = it.inode === input ? process.input : fileOf(it).bytes.subarray(0, it.inode.size);
      const read = (buffer: Uint8Array) => {
        const length = copy(contents.subarray(it.position), buffer);
        it.position += length;
        return length;
      };
      put32(total, transfer(vectors, count, read));
    },
    fd_write(number: number, vectors: number, count: number, total: number) {
      const it = descriptor(number, RIGHTS.write);
      const write = (buffer: Uint8Array) => {
        if (it.inode instanceof Stream) {
          process.write(buffer, it.inode === errors);
        } else if (buffer.length > 0) {
          const file = fileOf(it);
          const start = it.flags & APPEND ? file.size : it.position;
          disk.resize(file, Math.max(file.size, start + buffer.length));
          file.bytes.set(buffer, start);
          it.position = start + buffer.length;
        }
        return buffer.length;
      };
      put32(total, transfer(vectors, count, write));
    },
    fd_readdir(number: number, to: number, room: number, cookie: bigint, total: number) {
      const it = descriptor(number);
      const folder = folderOf(it);
      if (cookie === 0n || !it.listing) it.listing = [[".", folder], ["..", folder.parent], ...folder.entries];
      let used = 0;
      for (let next = Number(cookie), entry; used < room && (entry = it.listing[next++]);) {
        const [name, inode] = entry;
        const head = [BigInt(next), BigInt(inode.number), BigInt(name.length) | (BigInt(inode.type) << 32n)];
        used += copy(new Uint8Array(BigUint64Array.from(head).buffer), bytes(to + used, room - used));
        used += copy(encoded(name), bytes(to + used, room - used));
      }
      put32(total, used);
    },

    path_open(
      base: number,
      lookup: number,
      path: number,
      length: number,
      how: number,
      rights: bigint,
      _inherited: bigint,
      flags: number,
      to: number,
    ) {
      const free = descriptors.indexOf(undefined);
      const number = free < 0 ? descriptors.length : free;
      if (number >= MOST_DESCRIPTORS) fail("MFILE");
      const isExclusive = (how & OPEN.exclusive) !== 0;
      const found = place(base, path, length, isExclusive ? 0 : lookup);
      const creates = how & OPEN.create && (isExclusive || !found.inode);
      if (creates && text(path, length).endsWith("/")) fail("ISDIR");
      const inode = creates ? disk.add(found, new File()) : existing(found);
      if (inode instanceof Link) fail("LOOP");
      if (how & OPEN.folder && !(inode instanceof Folder)) fail("NOTDIR");
      if (inode instanceof Folder && !(how & OPEN.folder) && rights & RIGHTS.write) fail("ISDIR");
      if (inode instanceof File && how & OPEN.truncate) disk.resize(inode, 0);
      descriptors[number] = opened(inode, rights, flags);
      put32(to, number);
    },
    path_filestat_get(base: number, lookup: number, path: number, length: number, to: number) {
      describe(existing(place(base, path, length, lookup)), to);
    },
    path_filestat_set_times(
      base: number,
      lookup: number,
      path: number,
      length: number,
      accessed: bigint,
      modified: bigint,
      which: number,
    ) {
      setTimes(existing(place(base, path, length, lookup)), accessed, modified, which);
    },
    path_readlink(base: number, path: number, length: number, to: number, room: number, total: number) {
      const link = existing(place(base, path, length));
      if (!(link instanceof Link)) fail("INVAL");
      put32(total, copy(encoded(link.target), bytes(to, room)));
    },
    path_create_directory(base: number, path: number, length: number) {
      disk.add(place(base, path, length), new Folder());
    },
    path_remove_directory(base: number, path: number, length: number) {
      disk.remove(place(base, path, length), true);
    },
    path_unlink_file(base: number, path: number, length: number) {
      disk.remove(place(base, path, length), false);
    },
    path_rename(base: number, path: number, length: number, ...to: [number, number, number]) {
      disk.rename(place(base, path, length), place(...to));
    },
    path_link(base: number, lookup: number, path: number, length: number, ...to: [number, number, number]) {
      const inode = existing(place(base, path, length, lookup));
      if (inode instanceof Folder) fail("PERM");
      disk.add(place(...to), inode);
    },
    path_symlink(target: number, length: number, ...to: [number, number, number]) {
      if (length === 0) fail("NOENT");
      disk.add(place(...to), new Link(text(target, length)));
    },
  };
}
