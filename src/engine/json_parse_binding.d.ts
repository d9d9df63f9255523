/** The offset of the first escape in each key that has one. */
export function findEscapedKeys(text: string): number[] | undefined;
