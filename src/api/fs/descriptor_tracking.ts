// A worker closes, when it ends, the files that it left open. The main thread tracks nothing.
import { lazy } from '../../engine/lazy.ts';
import { emitWarning } from '../../engine/warnings.ts';

const ownership = lazy(() => import('./ownership_binding.js'));

/** `handles` is for FileHandles, and `bare` for the descriptors of fs.open. */
export const tracking = { handles: false, bare: false };

export function trackDescriptors(bare = false): void {
  tracking.handles = true;
  tracking.bare = bare;
}

export function noteOpened(fd: number): number {
  if (!ownership().own(fd)) emitWarning(`File descriptor ${fd} opened in unmanaged mode twice`);
  return fd;
}

export function noteClosed(fd: number): void {
  if (!ownership().disown(fd)) emitWarning(`File descriptor ${fd} closed but not opened in unmanaged mode`);
}

export function noteHandle(fd: number, isHeld: boolean): void {
  if (tracking.handles) ownership()[isHeld ? 'own' : 'disown'](fd);
}
