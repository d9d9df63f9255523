// commander + chalk: a CLI that runs itself to check stdin, help, colours, stderr and exit codes.

import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import chalk from 'chalk';
import { Command, InvalidArgumentError, Option } from 'commander';

if (process.argv.length > 2) {
  const count = (text) => {
    if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Digits only.');
    return Number(text);
  };
  const cli = new Command('words').version('1.4.0').description('Count words read from stdin');
  cli
    .command('top')
    .description('list the commonest words')
    .addOption(new Option('-n, --limit <count>', 'rows to show').argParser(count).default(3).env('WORDS_LIMIT'))
    .action(async ({ limit }) => {
      const tally = new Map();
      for await (const line of createInterface({ input: process.stdin })) {
        for (const word of line.toLowerCase().match(/\p{L}+/gu) ?? []) tally.set(word, (tally.get(word) ?? 0) + 1);
      }
      const rows = [...tally].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0], 'en')).slice(0, limit);
      for (const [word, n] of rows) console.log(chalk.bold.hex('#ff8800')(word), chalk.dim(n));
      if (!rows.length) {
        console.error(chalk.red('no words'));
        process.exitCode = 3;
      }
    });
  await cli.parseAsync();
} else {
  const text = 'Étude for rain\r\nrain on the roof, the étude\nRAIN'.concat(' zinc\n').repeat(3000);
  const { FORCE_COLOR, NO_COLOR, CI, TERM, COLORTERM, ...env } = process.env;
  for (const [args, input, extra] of [
    [['top'], text],
    [['top'], text, { FORCE_COLOR: '3', WORDS_LIMIT: '1' }],
    [['top'], ''],
    [['top', '-n', 'x']],
    [['tpo']],
    [['--version']],
    [['help', 'top']],
  ]) {
    const run = spawnSync(process.execPath, [import.meta.filename, ...args], {
      input,
      env: { ...env, ...extra },
      encoding: 'utf8',
    });
    console.log(
      `$ words ${args.join(' ')} -> ${run.status}\n  out ${JSON.stringify(run.stdout)}\n  err ${JSON.stringify(run.stderr)}`,
    );
  }
}
