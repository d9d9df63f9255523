export type DatabaseHandle = { readonly database: unique symbol };

export function open(path: string | Uint8Array, readOnly: boolean, timeout: number): DatabaseHandle;
export function close(database: DatabaseHandle): void;
export function closeFiles(): void;
export function exec(database: DatabaseHandle, sql: string): void;
export function configure(database: DatabaseHandle, option: number, isOn: boolean): void;
/** Returns the old value. A negative one only reads. */
export function limit(database: DatabaseHandle, which: number, value: number): number;
export function isTransaction(database: DatabaseHandle): boolean;
export function location(database: DatabaseHandle, dbName: string): string | null;
export function loadExtension(database: DatabaseHandle, path: string, entryPoint: string | undefined): void;
export function setAuthorizer(database: DatabaseHandle, callback: unknown): void;
export function setListener(database: DatabaseHandle, callback: ((sql: string, duration: number) => void) | null): void;
export function serialize(database: DatabaseHandle, dbName: string): Uint8Array;
export function deserialize(database: DatabaseHandle, buffer: Uint8Array, dbName: string): void;
