export function startDetector(thresholdMs: number, asJson: boolean, signals: Int32Array): void;
export function nextCallback(): void;
export function builtinReturned(builtin: number): void;
/** As JSON. */
export function takeUnpublished(): string[];
