// tar: gzip round trip that keeps modes, dates, symlinks, hard links and long non-ASCII names.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as tar from 'tar';

const dir = fs.mkdtempSync(join(tmpdir(), 'tar-')),
  at = (...p) => join(dir, ...p);
process.umask(0o022);
const long = `docs/${'très-long-'.repeat(12)}name.txt`,
  stamp = new Date('2020-02-03T04:05:06Z');
for (const d of ['in/pkg/docs', 'async', 'sync']) fs.mkdirSync(at(d), { recursive: true });
fs.writeFileSync(at('in/pkg/run.sh'), '#!/bin/sh\necho hi\n', { mode: 0o755 });
fs.writeFileSync(at('in/pkg', long), 'read me', { mode: 0o600 });
fs.writeFileSync(
  at('in/pkg/data.bin'),
  Uint32Array.from({ length: 500000 }, (_, i) => (i * i) % 1009),
);
for (const name of ['run.sh', long, 'data.bin']) fs.utimesSync(at('in/pkg', name), stamp, stamp);
fs.symlinkSync('run.sh', at('in/pkg/start'));
fs.linkSync(at('in/pkg/run.sh'), at('in/pkg/same.sh'));
await pipeline(tar.create({ cwd: at('in'), gzip: true, portable: true }, ['pkg']), fs.createWriteStream(at('pkg.tgz')));
const packed = fs.readFileSync(at('pkg.tgz')),
  types = [];
await tar.list({ file: at('pkg.tgz'), onEntry: (e) => types.push(e.type) });
console.log('magic', packed.toString('hex', 0, 3), 'shrank', packed.length < 200000, types.sort().join(' '));
await tar.extract({ file: at('pkg.tgz'), cwd: at('async'), strip: 1 });
tar.extractSync({ file: at('pkg.tgz'), cwd: at('sync'), strip: 1 });
for (const out of ['async', 'sync']) {
  for (const name of fs.readdirSync(at(out), { recursive: true }).sort()) {
    const file = at(out, name),
      s = fs.lstatSync(file);
    if (s.isSymbolicLink()) console.log(out, name, '->', fs.readlinkSync(file));
    else if (s.isFile())
      console.log(
        out,
        name.slice(-18),
        (s.mode & 0o777).toString(8),
        s.size,
        `links=${s.nlink}`,
        `dated=${+s.mtime === +stamp}`,
        createHash('sha256').update(fs.readFileSync(file)).digest('hex').slice(0, 12),
      );
  }
}
fs.writeFileSync(at('cut.tgz'), packed.subarray(0, packed.length >> 1));
try {
  tar.listSync({ file: at('cut.tgz'), strict: true });
} catch (e) {
  console.log('truncated', e.code);
}
fs.rmSync(dir, { recursive: true });
