// bind_symbols LIBRARY COPY: copies a shared library, with its references to its own symbols resolved,
// as linking it with -Bsymbolic would have done. No code changes.
//
// libnode makes 13,000 such references, and the dynamic loader looks each up by name at every start.
// Binding them also keeps V8 on the simdutf that it was compiled against, and not rondo's newer one.
import { openSync, readFileSync, writeFileSync } from 'node:fs';

const [input = '', output = ''] = process.argv.slice(2);
const elf = readFileSync(input);
const word = (offset: number) => Number(elf.readBigUInt64LE(offset));

// Offsets and numbers are those of <elf.h> for x86-64.
const relocationTable = 4;
const [absolute, globalData, relative] = [1, 6, 8];
const [object, func] = [1, 2];
const entrySize = 24;

const sections = Array.from({ length: elf.readUInt16LE(0x3c) }, (_, index) => {
  const header = word(0x28) + index * elf.readUInt16LE(0x3a);
  const [type, link] = [elf.readUInt32LE(header + 4), elf.readUInt32LE(header + 40)];
  return { type, link, start: word(header + 24), size: word(header + 32) };
});

// The standard library's and Abseil's inline variables must be one object across all libraries.
const sharedWithOthers = /^_Z[A-Z]*(St|4absl)/;

for (const table of sections.filter(({ type }) => type === relocationTable)) {
  const symbols = sections[table.link];
  const names = sections[symbols.link];
  for (let entry = table.start; entry < table.start + table.size; entry += entrySize) {
    const kind = elf.readUInt32LE(entry + 8);
    if (kind !== absolute && kind !== globalData) continue;
    const symbol = symbols.start + elf.readUInt32LE(entry + 12) * entrySize;
    const type = elf[symbol + 4] & 0xf;
    const isDefined = elf.readUInt16LE(symbol + 6) !== 0;
    const nameStart = names.start + elf.readUInt32LE(symbol);
    const name = elf.toString('latin1', nameStart, elf.indexOf(0, nameStart));
    if (!isDefined || (type !== func && type !== object) || sharedWithOthers.test(name)) continue;
    const addend = kind === absolute ? elf.readBigInt64LE(entry + 16) : 0n;
    elf.writeBigUInt64LE(BigInt(relative), entry + 8);
    elf.writeBigInt64LE(elf.readBigInt64LE(symbol + 8) + addend, entry + 16);
  }
}

// One large write would leave the file in the page cache in 2 MB units, each mapped whole when touched.
const piece = 16 * 1024;
const copy = openSync(output, 'w', 0o755);
for (let offset = 0; offset < elf.length; offset += piece) writeFileSync(copy, elf.subarray(offset, offset + piece));
