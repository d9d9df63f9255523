// --run: a script of the nearest package.json. The shell replaces rondo, so signals reach it directly.
import fs from '../api/fs/fs.public.ts';
import { dirname, join } from '../api/path/posix.ts';
import { process } from '../api/process/process.ts';
import { writeRawStderr } from '../api/process/raw_stderr.ts';
import { replaceProcess } from '../api/process/system_binding.js';
import { optionValue } from '../engine/options.ts';

function giveUp(message: string): never {
  writeRawStderr(`${message}\n`);
  return process.exit(1);
}

function foldersUpFrom(folder: string): string[] {
  return folder === '/' ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

function readScripts(manifest: string): Record<string, unknown> {
  try {
    return JSON.parse(String(fs.readFileSync(manifest)).replace(/^\ufeff/, '')).scripts ?? {};
  } catch (error) {
    return giveUp(`Can't parse ${manifest}: ${(error as Error).message}`);
  }
}

const shellQuote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

export function start(): void {
  const name = optionValue('--run') as string;
  const folders = foldersUpFrom(process.cwd());
  const manifest = folders.map((folder) => join(folder, 'package.json')).find((path) => fs.existsSync(path));
  if (manifest === undefined) giveUp(`Can't find package.json for directory ${process.cwd()}`);
  const scripts = readScripts(manifest);
  if (typeof scripts[name] !== 'string') {
    const available = Object.entries(scripts).map(([each, command]) => `\n  ${each}: ${command}`);
    giveUp(`Missing script: "${name}" for ${manifest}\n\nAvailable scripts are:${available.join('')}`);
  }
  const bins = folders.map((folder) => join(folder, 'node_modules/.bin')).filter((path) => fs.existsSync(path));
  const env = {
    ...process.env,
    PATH: [...bins, process.env.PATH].filter(Boolean).join(':'),
    NODE_RUN_SCRIPT_NAME: name,
    NODE_RUN_PACKAGE_JSON_PATH: manifest,
  };
  const command = [scripts[name], ...process.argv.slice(1).map(shellQuote)].join(' ');
  process.chdir(dirname(manifest));
  replaceProcess(
    '/bin/sh',
    ['sh', '-c', command],
    Object.entries(env).map((pair) => pair.join('=')),
  );
}
