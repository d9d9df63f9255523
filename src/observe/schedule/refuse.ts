import { process } from '../../api/process/process.ts';
import { writeStderr } from '../observe_binding.js';

const badUsage = 9;

/** Ends the process as a bad command line does. */
export function refuse(problem: string): never {
  writeStderr(`${process.argv0}: ${problem}\n`);
  return process.exit(badUsage);
}
