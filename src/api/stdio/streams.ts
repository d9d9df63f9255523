// Interim: direct writes only.
import { writeText } from '../../runtime/interim_binding.js';

export const writeStdio = (fd, text) => writeText(fd, text);
export const getStdin = () => undefined;
export const getStdout = () => ({ write: (text) => writeText(1, String(text)) });
export const getStderr = () => ({ write: (text) => writeText(2, String(text)) });
