import { lazy } from '../../engine/lazy.ts';
import { writeStdio } from '../stdio/streams.ts';

const files = lazy(() => import('../fs/fs.public.ts'));

/** Goes round process.stderr, which the program may have broken or replaced. */
export function writeRawStderr(text: string): void {
  try {
    if (!writeStdio(2, text)) files().default.writeFileSync(2, text);
  } catch {
    // There is nowhere left to report it.
  }
}
