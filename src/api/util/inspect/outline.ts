// The frame in which an object is printed, before any of its entries are.
import type { Key } from '../intrinsics.ts';
import type { Contents } from './contents.ts';

export class Outline {
  /** Text before the braces that also stands alone: a function's name, a date, an error's stack. */
  heading: string;
  open: string;
  close: string;
  /** The properties to show. */
  keys: Key[];
  contents: Contents | undefined = undefined;
  /** Set for an array, whose entries may go in a grid. */
  list: ArrayLike<unknown> | undefined = undefined;
  /** The style of a heading that stands alone. */
  style = '';
  /** The heading is short enough to show even past the depth limit. */
  isLiteral = false;

  constructor(heading: string, open: string, close: string, keys: Key[]) {
    this.heading = heading;
    this.open = open;
    this.close = close;
    this.keys = keys;
  }

  holding(contents: Contents | undefined): this {
    this.contents = contents;
    return this;
  }

  styled(style: string): this {
    this.style = style;
    return this;
  }
}
