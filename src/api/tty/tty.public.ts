// node:tty.
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { isatty } from './isatty.ts';

const reading = lazy(() => import('./read_stream.ts'));
const writing = lazy(() => import('./write_stream.ts'));

export default defineLazy(
  { isatty },
  { ReadStream: () => reading().ReadStream, WriteStream: () => writing().WriteStream },
);
