// esbuild: a long-lived child process over pipes (async API) and a worker with Atomics (sync API).

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { format } from 'node:util';
import * as esbuild from 'esbuild';

const print = (...parts) => console.log(format(...parts));
const dir = fs.mkdtempSync(join(tmpdir(), 'bundle-')),
  outfile = join(dir, 'dist/app.mjs');
fs.writeFileSync(join(dir, 'rates.json'), '{"eur": 2, "gbp": 3}');
fs.writeFileSync(
  join(dir, 'money.ts'),
  `import { eur } from './rates.json';
export const convert = (n: number): number => n * eur;
export const neverCalled = () => 'dead code';`,
);
fs.writeFileSync(
  join(dir, 'app.ts'),
  `import { convert } from './money'; import build from 'info:build'; import { basename } from 'node:path';
export default \`\${basename('/x/till')} build \${build}: \${convert(21)}\`;`,
);
let builds = 0;
const info = {
  name: 'info',
  setup(b) {
    b.onResolve({ filter: /^info:/ }, ({ path }) => ({ path, namespace: 'info' }));
    b.onLoad({ filter: /./, namespace: 'info' }, async () => ({ contents: `export default ${++builds}` }));
  },
};
const context = await esbuild.context({
  absWorkingDir: dir,
  entryPoints: ['app.ts'],
  outfile,
  bundle: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  metafile: true,
  logLevel: 'silent',
  plugins: [info],
});
print(Object.keys((await context.rebuild()).metafile.inputs).sort());
print(fs.readFileSync(outfile, 'utf8').trim());
print((await import(pathToFileURL(outfile))).default);
fs.writeFileSync(join(dir, 'rates.json'), '{"eur": 10}');
await context.rebuild();
print((await import(`${pathToFileURL(outfile)}?again`)).default);
fs.writeFileSync(join(dir, 'money.ts'), 'export const convert = ;');
await context.rebuild().catch(({ errors: [e] }) => print('error', e.location.file, e.location.column, e.text));
await context.dispose();
print(
  esbuild.transformSync('const hi = <b id={user?.id ?? 0}>hi</b>', { loader: 'jsx', target: 'es2019' }).code.trim(),
);
fs.rmSync(dir, { recursive: true });
