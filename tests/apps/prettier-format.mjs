// prettier: config discovery (an ES module config) and lazily imported parsers for five languages.

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as prettier from 'prettier';

const dir = await mkdtemp(join(tmpdir(), 'fmt-'));
await writeFile(
  join(dir, 'prettier.config.mjs'),
  `export default { singleQuote: true, printWidth: 50, overrides: [{ files: '*.ts', options: { semi: false } }] };`,
);
await writeFile(join(dir, '.editorconfig'), 'root = true\n[*.css]\nindent_size = 4\n');
const sources = {
  'cart.js':
    'export async function sum(cart,{tax=0.2}={}){const rows=await cart.load("all");return rows.filter(r=>r.qty>0).map(r=>r.qty*r.price).reduce((a,b)=>a+b,0)*(1+tax)}',
  'user.ts': 'interface User<T=string>{id:T;roles?:("admin"|"guest")[]};const pick=<T,>(u:User<T>):T=>u.id',
  'site.css': '@media (min-width:600px){.card>h2,.card>p{margin:0 0 .50em;color:#FFAA00}}',
  'notes.md': 'Stock\n===\n* apples\n* pears\n\n|item|名前|\n|-|-:|\n|tea|緑茶|\n',
  'ci.yaml': 'steps:   [ {name: "build",run: make},   {name: test} ]\n',
};
for (const [name, source] of Object.entries(sources)) {
  const filepath = join(dir, name);
  const options = { ...(await prettier.resolveConfig(filepath, { editorconfig: true })), filepath };
  const pretty = await prettier.format(source, options);
  console.log(
    `--- ${name} (${(await prettier.getFileInfo(filepath)).inferredParser}, stable: ${await prettier.check(pretty, options)})\n${pretty.trimEnd()}`,
  );
}
await prettier
  .format('let a = (1 +;', { parser: 'babel' })
  .catch((e) => console.log('---', e.name, e.loc.start.line, e.loc.start.column));
await rm(dir, { recursive: true });
