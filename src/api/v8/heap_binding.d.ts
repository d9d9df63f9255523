export type Figures = [name: string, value: number][];

export function heapStatistics(): Figures;
/** The same, without the names. */
export function heapFigures(): number[];
export function codeStatistics(): Figures;
export function spaceStatistics(): [name: string, figures: Figures][];
export function setFlagsFromString(flags: string): void;
export function cachedDataVersionTag(): number;
export function isStringOneByteRepresentation(content: string): boolean;
