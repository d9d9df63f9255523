export function countColumns(text: string): number;
