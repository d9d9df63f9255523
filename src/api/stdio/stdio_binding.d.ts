export function kindOf(fd: number): number;
/** These give zero, a negative error, or what a full pipe did not take. */
export function writeBytes(fd: number, kind: number, bytes: Uint8Array): number | ArrayBuffer;
export function writeText(fd: number, kind: number, text: string): number | ArrayBuffer;
