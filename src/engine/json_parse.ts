// JSON.parse without V8's bug 521080746. V8 compares the source of a key, escapes and all, with the keys that earlier
// objects had in the same place, so once it has met the key "\\" it reads "\n" as that.
// This can go when json_parse_test.cjs passes without it.
import { findEscapedKeys } from './json_parse_binding.js';
import { lazy } from './lazy.ts';
import { replaceBuiltin } from './replace_builtin.ts';

const decoys = lazy(() => import('./json_decoys.ts'));
// A program that replaces these expects JSON.parse not to call them.
const { apply } = Reflect;
const { indexOf } = String.prototype;

/** `scope` is the global object of a context in which no script has run. */
export function mendJsonParse(scope: { JSON: JSON }): void {
  const { JSON: json } = scope;
  const { parse } = json;
  replaceBuiltin(json, 'parse', (source: unknown, reviver: never) => {
    const text = typeof source === 'string' ? source : `${source}`;
    const escapes = apply(indexOf, text, ['\\']) === -1 ? undefined : findEscapedKeys(text);
    const value = apply(parse, json, [text, escapes === undefined ? reviver : undefined]);
    return escapes === undefined ? value : decoys().finishParse(parse, text, reviver, value, escapes);
  });
}
