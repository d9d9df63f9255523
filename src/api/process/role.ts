// What `process` does differently in a worker, which fills this in before its program starts.

export const role: {
  isMainThread: boolean;
  /** Ends the worker instead of the process. */
  exit?: (code: number) => never;
  /** Hands the parent the error that ends the worker. */
  reportFatal?: (error: unknown) => void;
} = { isMainThread: true };
