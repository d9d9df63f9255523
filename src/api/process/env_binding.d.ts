export function createEnvironment(): Record<string, string | undefined>;
/** For start-up, when making process.env would be wasted. */
export function readVariable(name: string): string | undefined;
