// Dirent, and the unpacking of the listings that C++ sends.
import { FastBuffer } from '../buffer/buffer.ts';
import { encodeBytes, type Name, type NameEncoding, type Path } from './arguments.ts';
import { constants } from './constants.ts';
import type { Names } from './tree_binding.js';

const { UV_DIRENT_BLOCK, UV_DIRENT_CHAR, UV_DIRENT_DIR, UV_DIRENT_FIFO } = constants;
const { UV_DIRENT_FILE, UV_DIRENT_LINK, UV_DIRENT_SOCKET } = constants;
const kType = Symbol('type');

export class Dirent<N extends Name = Name> {
  declare name: N;
  declare parentPath: Path;
  declare [kType]: number;

  constructor(name: N, type: number, parentPath: Path) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  isDirectory(): boolean {
    return this[kType] === UV_DIRENT_DIR;
  }
  isFile(): boolean {
    return this[kType] === UV_DIRENT_FILE;
  }
  isBlockDevice(): boolean {
    return this[kType] === UV_DIRENT_BLOCK;
  }
  isCharacterDevice(): boolean {
    return this[kType] === UV_DIRENT_CHAR;
  }
  isSymbolicLink(): boolean {
    return this[kType] === UV_DIRENT_LINK;
  }
  isFIFO(): boolean {
    return this[kType] === UV_DIRENT_FIFO;
  }
  isSocket(): boolean {
    return this[kType] === UV_DIRENT_SOCKET;
  }
}

export function splitNames(raw: Names, encoding: NameEncoding): Name[] {
  if (typeof raw === 'string') {
    const names = raw.split('\0');
    names.pop();
    return names;
  }
  const bytes = new FastBuffer(raw);
  const names: Name[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(0, start);
    names.push(encodeBytes(new FastBuffer(raw, start, end - start), encoding));
  }
  return names;
}
