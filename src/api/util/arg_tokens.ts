// Splits a command line into the tokens that parseArgs reports. It never fails; parse_args.ts judges them.

export interface OptionToken {
  kind: 'option';
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

export type Token =
  OptionToken | { kind: 'positional'; index: number; value: string } | { kind: 'option-terminator'; index: number };

export interface Grammar {
  longNameOf(letter: string): string;
  takesValue(name: string): boolean;
}

export function tokenize(args: readonly string[], grammar: Grammar): Token[] {
  const tokens: Token[] = [];
  let next = 0;

  function addOption(name: string, rawName: string, index: number, inline: string | undefined): void {
    const follows = inline === undefined && grammar.takesValue(name) && (args[next] ?? undefined) !== undefined;
    const value = follows ? args[next++] : inline;
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : !follows,
    });
  }

  /** In `-abcVALUE`, the first letter that takes a value takes all the rest. */
  function addLetters(arg: string, index: number): void {
    for (let at = 1; at < arg.length; at++) {
      const letter = arg[at] as string;
      const name = grammar.longNameOf(letter);
      const inline = grammar.takesValue(name) && at + 1 < arg.length ? arg.slice(at + 1) : undefined;
      addOption(name, `-${letter}`, index, inline);
      if (inline !== undefined) return;
    }
  }

  let terminated = false;
  while (next < args.length) {
    const index = next++;
    const arg = args[index] as string;
    if (terminated || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      terminated = true;
    } else if (arg[1] === '-') {
      const equals = arg.includes('=', 3) ? arg.indexOf('=') : -1;
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : arg.slice(equals + 1));
    } else {
      addLetters(arg, index);
    }
  }
  return tokens;
}
