/** One of Kind, in kinds.ts. It runs no JavaScript and does not look through a proxy. */
export function kindOf(value: unknown): number;
export function hasKind(value: unknown, kind: number): boolean;
export function isAsyncFunction(value: unknown): boolean;
export function isGeneratorFunction(value: unknown): boolean;
export function isProxy(value: unknown): boolean;
/** Own strings and symbols other than array indices. */
export function namedKeys(object: object, hidden: boolean): (string | symbol)[];
/** Both are null once the proxy is revoked. */
export function proxyParts(value: unknown): [target: object | null, handler: object | null] | undefined;
/** Undefined while it is pending. */
export function promiseOutcome(promise: object): [rejected: boolean, result: unknown] | undefined;
export function markHandled(promise: object): void;
/** What an iterator has left or a weak collection holds. Paired entries alternate key and value. */
export function previewEntries(object: object): [entries: unknown[], paired: boolean];
/** The name that V8 remembers even when the prototype is gone. */
export function constructorName(object: object): string;
export function externalAddress(value: unknown): bigint;
export function sameBytes(left: ArrayBufferView | ArrayBufferLike, right: ArrayBufferView | ArrayBufferLike): boolean;
