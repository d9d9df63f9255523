// Interim: no formatting.
import { writeStdio } from '../stdio/streams.ts';

const print = (fd) => (...args) => void writeStdio(fd, `${args.map((arg) => String(arg?.stack ?? arg)).join(' ')}\n`);
export const console = { log: print(1), error: print(2) };
