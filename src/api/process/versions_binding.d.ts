export function libraryVersions(): [name: string, version: string][];
