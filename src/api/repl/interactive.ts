// `rondo` with no program, on a terminal or with -i.
import os from '../os/os.public.ts';
import { join } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { REPLServer } from './server.ts';

export function startInteractive(): void {
  process.stdout.write(`Welcome to rondo ${process.versions.rondo}.\nType ".help" for more information.\n`);
  const server = new REPLServer({ useGlobal: true });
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
