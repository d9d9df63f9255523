export type Frame = [functionName: string, scriptId: number, scriptName: string, line: number, column: number];
/** Innermost first, starting with the caller. */
export function callSites(limit: number): Frame[];
/** Where the top frame of an object given to Error.captureStackTrace stands, provided `stack` is still unread. */
export function sourceLineOf(captured: object): [line: string, column: number] | undefined;
