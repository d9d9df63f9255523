import { defineLazy, lazy } from '../../engine/lazy.ts';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from './cursor.ts';
import { Interface } from './interface.ts';

const keypress = lazy(() => import('./keypress.ts'));
const promises = lazy(() => import('./readline.promises.public.ts'));

function createInterface(...args: ConstructorParameters<typeof Interface>): Interface {
  return new Interface(...args);
}

export default defineLazy(
  { Interface, clearLine, clearScreenDown, createInterface, cursorTo, moveCursor },
  { emitKeypressEvents: () => keypress().emitKeypressEvents, promises: () => promises().default },
);
