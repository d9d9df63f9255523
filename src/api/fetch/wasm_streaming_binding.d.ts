export type Compilation = { readonly compilation: unique symbol };

/** `url` names the module in stack traces, unless it is empty. */
export function finish(compilation: Compilation, url: string, bytes: ArrayBuffer): void;
export function reject(compilation: Compilation, reason: unknown): void;
