/** Puts `replacement` in place of one of V8's functions, and makes it look like that. */
export function replaceBuiltin(owner: object, name: string, replacement: (...args: never[]) => unknown): void {
  const original: () => unknown = Reflect.get(owner, name);
  // A bound function prints as native code, as the original does.
  const bound = Object.setPrototypeOf(replacement.bind(undefined), Object.getPrototypeOf(original));
  const like = { name: { value: original.name }, length: { value: original.length } };
  Reflect.set(owner, name, Object.defineProperties(bound, like));
}
