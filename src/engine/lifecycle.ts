// The library's own work at the end of a run, which a program cannot remove as it can a listener.

class Hooks {
  readonly #hooks: (() => void)[] = [];

  readonly add = (hook: () => void): void => {
    this.#hooks.push(hook);
  };

  /** Each hook runs once, even if one of them exits. */
  readonly run = (): void => {
    while (this.#hooks.length > 0) this.#hooks.shift()?.();
  };
}

/** When nothing is left to wait for: after the last 'beforeExit', before 'exit'. Not on process.exit(). */
export const { add: onLoopDrained, run: runLoopDrainedHooks } = new Hooks();

/** After the 'exit' event, however the program ends. Only synchronous work gets done. */
export const { add: atExit, run: runExitHooks } = new Hooks();
