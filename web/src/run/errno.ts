/** WASI's numbers for the errors that a program can meet here. */
const NUMBERS = {
  BADF: 8,
  BUSY: 10,
  EXIST: 20,
  INVAL: 28,
  ISDIR: 31,
  LOOP: 32,
  MFILE: 33,
  NAMETOOLONG: 37,
  NOENT: 44,
  NOSPC: 51,
  NOSYS: 52,
  NOTDIR: 54,
  NOTEMPTY: 55,
  PERM: 63,
  SPIPE: 70,
};

export class Errno extends Error {
  readonly number: number;

  constructor(name: keyof typeof NUMBERS) {
    super(name);
    this.number = NUMBERS[name];
  }
}

export function fail(name: keyof typeof NUMBERS): never {
  throw new Errno(name);
}
