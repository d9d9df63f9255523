// For a tool that must reach every child, whatever environment the program gives it.

export const launchHooks: {
  adjustEnvironment?: (pairs: readonly string[]) => string[];
  /** Surrounds a synchronous wait for a child. A timeout of zero is none. */
  whileBlocked?: <T>(timeoutMs: number, wait: () => T) => T;
} = {};
