// typescript: type-check and emit a small project, then load what was emitted.
const ts = require('typescript'),
  fs = require('fs'),
  os = require('os'),
  path = require('path');
const print = (...parts) => console.log(require('util').format(...parts));
const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tsc-')));
const files = {
  'tsconfig.json': JSON.stringify({
    include: ['src'],
    compilerOptions: {
      strict: true,
      target: 'es2020',
      lib: ['es2020'],
      types: [],
      module: 'commonjs',
      outDir: 'out',
      declaration: true,
      sourceMap: true,
    },
  }),
  'src/shapes.ts': `export enum Kind { Square, Strip }
export type Shape = { kind: Kind.Square; side: number } | { kind: Kind.Strip; w: number; h: number };
export const area = (s: Shape) => (s.kind === Kind.Square ? s.side ** 2 : s.w * s.h);`,
  'src/main.ts': `import { area, Kind, Shape } from './shapes';
const floor: Shape[] = [{ kind: Kind.Square, side: 4 }, { kind: Kind.Strip, w: 2, h: 9 }];
export const report = { total: floor.map(area).reduce((a, b) => a + b), kinds: floor.map((s) => Kind[s.kind]) };`,
  'src/wrong.ts': `import { area, Kind } from './shapes';\nexport const label: string = area({ kind: Kind.Square, side: '3' });`,
};
fs.mkdirSync(path.join(dir, 'src'));
for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text);
const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile(path.join(dir, 'tsconfig.json'), ts.sys.readFile).config,
  ts.sys,
  dir,
);
const program = ts.createProgram(config.fileNames, { ...config.options, skipLibCheck: true });
for (const d of ts.getPreEmitDiagnostics(program)) {
  const { line, character } = d.file.getLineAndCharacterOfPosition(d.start);
  print(
    `${path.relative(dir, d.file.fileName)}:${line + 1}:${character + 1} TS${d.code} ${ts.flattenDiagnosticMessageText(d.messageText, ' ')}`,
  );
}
program.emit();
print(fs.readdirSync(path.join(dir, 'out')).sort().join(' '));
print(fs.readFileSync(path.join(dir, 'out/main.d.ts'), 'utf8').trim());
print(require(path.join(dir, 'out/main.js')).report);
fs.rmSync(dir, { recursive: true });
