export function watchGeneratedCode(note: ((source: string) => void) | undefined): void;
