export function libraryVersions(): [name: string, version: string][];
export function glibcVersions(): [running: string, builtAgainst: string];
export function loadedLibraries(): string[];
export function brotliVersion(): string;
