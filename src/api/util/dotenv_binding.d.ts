export function envEntries(content: string): [name: string, value: string][];
