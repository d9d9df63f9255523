// Reading the tools' options. A bad value ends the run before the program starts, as a bad option does.
import { process } from '../api/process/process_object.ts';
import { optionValue } from '../engine/options.ts';
import { writeStderr } from './observe_binding.js';

const badUsage = 9;

export function refuse(message: string): never {
  writeStderr(`${process.argv0}: ${message}\n`);
  return process.reallyExit(badUsage);
}

/** Undefined if the option has no value. */
export function wholeNumberOption(name: string, unit: string, least: number): number | undefined {
  const text = optionValue(name);
  if (!text) return undefined;
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  return refuse(`${name} takes a whole number of ${unit}, at least ${least}, not '${text}'`);
}
