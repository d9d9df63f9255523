export function watchSignal(number: number, callback: () => void): void;
export function unwatchSignal(number: number): void;
