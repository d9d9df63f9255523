// What a run is told beside its options, by its parent or by --explore. It travels as JSON in one variable.

export const handoverVariable = 'RONDO_SCHEDULE';

export interface Handover {
  /** The option that the rest goes with. A child that was given another begins a family of its own. */
  option: string;
  journal?: string | undefined;
  /** Whether to find each event's line, and to list in the journal all that ran. */
  explains?: boolean | undefined;
  child?: { family: string; name: number; startsAfterUs: number; site: string };
}

/** Takes options out of a list of words. Those in `withValue` may have their value in the next word. */
export function withoutOptions(words: readonly string[], names: RegExp, withValue: RegExp): string[] {
  const isValue = (index: number): boolean => index > 0 && withValue.test(words[index - 1] as string);
  return words.filter((word, index) => !isValue(index) && !names.test(word.split('=', 1)[0] as string));
}
