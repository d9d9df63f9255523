/** Told when a claim that waited is granted, and when a lock is stolen. */
export function listen(onChange: (id: number, outcome: number) => void): void;
export function holdLoop(holds: boolean): void;
export function claim(name: string, id: number, threadId: number, isShared: boolean, manner: number): number;
export function release(name: string, id: number): void;
export function list(): [name: string, isShared: boolean, threadId: number, isHeld: boolean][];
