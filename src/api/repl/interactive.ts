// `rondo` with no program, on a terminal or with -i.
import os from '../os/os.public.ts';
import { join } from '../path/posix.ts';
import { process } from '../process/process.ts';
import repl from './repl.public.ts';

export function startInteractive(): void {
  process.stdout.write(`Welcome to rondo ${process.versions.rondo}.\nType ".help" for more information.\n`);
  // Through the module, which tools such as tsx patch.
  const { start, REPL_MODE_SLOPPY, REPL_MODE_STRICT } = repl;
  const replMode = process.env.NODE_REPL_MODE?.trim().toLowerCase() === 'strict' ? REPL_MODE_STRICT : REPL_MODE_SLOPPY;
  const server = start({ useGlobal: true, breakEvalOnSigint: true, replMode });
  const { NODE_REPL_HISTORY: filePath = join(os.homedir(), '.rondo_repl_history'), NODE_REPL_HISTORY_SIZE } =
    process.env;
  if (server.terminal && filePath.trim() !== '')
    server.setupHistory({ filePath, size: Number(NODE_REPL_HISTORY_SIZE) || 1000 });
  // At the end of piped input, what it started may still finish.
  server.once('exit', () => (process.stdin.readableEnded ? undefined : process.exit()));
  process.on('uncaughtException', (error: unknown) => {
    server.sayUncaught(error);
    server.displayPrompt(true);
  });
}
