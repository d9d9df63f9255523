type Hook = ((promise: Promise<unknown>, parent?: Promise<unknown>) => void) | undefined;

export function setPromiseHooks(init: Hook, before: Hook, after: Hook, settled: Hook): void;
