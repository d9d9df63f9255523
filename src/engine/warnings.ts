// How the library warns. It goes through process.emitWarning, which programs replace and listen to.

type Warn = (warning: string | Error, type?: string, code?: string) => void;
export let emitWarning: Warn;

export function sendWarningsTo(warn: Warn): void {
  emitWarning = warn;
}

const given = new Set<string>();

/** Warns once for each code, or for each message if it has no code. */
export function warnOnce(message: string, type: string, code?: string): void {
  if (given.has(code ?? message)) return;
  given.add(code ?? message);
  emitWarning(message, type, code);
}

export function warnDeprecated(code: string, message: string): void {
  warnOnce(message, 'DeprecationWarning', code);
}

export function warnExperimental(feature: string): void {
  warnOnce(`${feature} is an experimental feature and might change at any time`, 'ExperimentalWarning');
}
