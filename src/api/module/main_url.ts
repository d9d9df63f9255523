// Which module the program started from, when the ES loader started it.

let entryUrl: string | undefined;

export function setEntry(url: string): void {
  entryUrl = url;
}

export function isEntry(url: string): boolean {
  return url === entryUrl;
}
