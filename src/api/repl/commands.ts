// The commands that start with a dot.
import fs from '../fs/fs.public.ts';
import type { REPLServer } from './server.ts';

export interface Command {
  help?: string;
  action(this: REPLServer, rest: string): void;
}

/** A command that says something, or what went wrong, and then prompts. */
function saying(help: string, say: (server: REPLServer, rest: string) => string): Command {
  return {
    help,
    action(rest) {
      try {
        this.say(say(this, rest));
      } catch (error) {
        this.say(`${(error as Error).message}\n`);
      }
      this.displayPrompt();
    },
  };
}

function abandonInput(server: REPLServer): string {
  server.clearBufferedCommand();
  return '';
}

/** Only for a terminal. */
export const editorCommand = saying('Type several lines, and run them with Ctrl+D', (server) => {
  server.editorMode = true;
  return '// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n';
});

export const standardCommands: Record<string, Command> = {
  break: saying('Abandon the expression being typed', abandonInput),
  clear: saying('Abandon it, and also start a new context unless the global one is in use', (server) => {
    if (!server.useGlobal) server.resetContext();
    return abandonInput(server);
  }),
  exit: {
    help: 'Exit the REPL',
    action() {
      this.close();
    },
  },
  help: saying('Print this help', ({ commands }) =>
    Object.keys(commands)
      .sort()
      .map((name) => `.${name.padEnd(8)} ${commands[name].help ?? ''}\n`)
      .join(''),
  ),
  load: {
    help: 'Run a file here',
    action(file) {
      if (fs.existsSync(file)) return this.submit(String(fs.readFileSync(file)));
      this.say(`Failed to load: ${file}\n`);
      this.displayPrompt();
    },
  },
  save: saying('Save to a file all that has run here', (server, file) => {
    fs.writeFileSync(file, server.lines.join('\n'));
    return `Session saved to: ${file}\n`;
  }),
};
