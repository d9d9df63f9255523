/** Milliseconds from the runtime's start until it was ready to run the program. */
export const startTimes = { ready: 0 };
