import posix from './path.public.ts';
import * as functions from './win32.ts';

const win32 = { ...functions };
Object.assign(win32, { win32, posix, _makeLong: functions.toNamespacedPath });

export default win32;
