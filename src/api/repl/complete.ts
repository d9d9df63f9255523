// Tab completion of commands, module names, globals and properties. It runs no getter and calls nothing.
import { builtinModules } from '../module/builtin_modules.ts';
import { isProxy } from '../util/types.ts';

function chainOf(value: unknown): object[] {
  const chain: object[] = [];
  let link = value === null || value === undefined ? null : Object(value);
  for (; link !== null && !isProxy(link); link = Object.getPrototypeOf(link)) chain.push(link);
  return chain;
}

function dataProperty(owner: unknown, name: string): unknown {
  const holder = chainOf(owner).find((link) => Object.hasOwn(link, name));
  return holder && Object.getOwnPropertyDescriptor(holder, name)?.value;
}

const isIdentifier = (name: string) => /^[A-Za-z_$][\w$]*$/.test(name);

export interface Scope {
  commands: string[];
  /** The global object and the words typed so far, since `let` and `const` make no property. */
  global: object;
  words: Iterable<string>;
  /** The value of a variable, or undefined. */
  read(name: string): unknown;
}

export function complete(line: string, scope: Scope): [matches: string[], stem: string] {
  const offer = (stem: string, names: Iterable<string>): [string[], string] => [
    [...new Set(names)].filter((name) => name.startsWith(stem)).sort(),
    stem,
  ];
  const command = /^\s*\.(\w*)$/.exec(line);
  if (command !== null) return offer(command[1], scope.commands);
  const specifier = /\b(?:require|import)\(\s*['"`]([\w:/]*)$/.exec(line);
  if (specifier !== null) {
    return offer(
      specifier[1],
      builtinModules.flatMap((name) => (name.includes(':') ? name : [name, `node:${name}`])),
    );
  }
  const stem = (/[\w$.]*$/.exec(line.slice(-1000)) as string[])[0];
  const [variable, ...path] = stem.split('.').slice(0, -1);
  const owner = variable === undefined ? scope.global : path.reduce(dataProperty, scope.read(variable));
  const names = chainOf(owner).flatMap((link) => (ArrayBuffer.isView(link) ? [] : Object.getOwnPropertyNames(link)));
  if (variable === undefined) {
    names.push(...[...scope.words].filter((word) => word.startsWith(stem) && scope.read(word) !== undefined));
  }
  const prefix = stem.slice(0, stem.lastIndexOf('.') + 1);
  return offer(
    stem,
    names.filter(isIdentifier).map((name) => prefix + name),
  );
}
