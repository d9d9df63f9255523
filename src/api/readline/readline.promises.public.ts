import type { AbortSignalLike } from '../../engine/validate.ts';
import type { Completions } from './completion.ts';
import { Readline } from './cursor_batch.ts';
import { BaseInterface, complete, questionPromise } from './interface.ts';

class Interface extends BaseInterface {
  question(query: string, options: { signal?: AbortSignalLike } | undefined = undefined): Promise<string> {
    return questionPromise(this, query, options);
  }

  override _tabComplete(lists: boolean): void {
    complete(this, lists, async (line, done) => {
      let result: Completions;
      try {
        result = await Reflect.apply(this.completer as () => Completions, this, [line]);
      } catch (error) {
        return done(error, [[], line]);
      }
      return done(null, result);
    });
  }
}

function createInterface(...args: ConstructorParameters<typeof Interface>): Interface {
  return new Interface(...args);
}

export default { Interface, Readline, createInterface };
