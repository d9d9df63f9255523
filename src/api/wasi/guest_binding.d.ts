export type Guest = { readonly guest: unique symbol };

export function create(
  args: string[],
  env: string[],
  streams: number[],
  folderNames: string[],
  folders: string[],
): Guest | [errno: number, name: string];
export function isMemory(value: unknown): boolean;
