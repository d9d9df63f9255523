/** The href, or true if that is `input` itself, or false for an invalid URL. */
export function parseUrl(input: string, base: string | undefined, offsets: Int32Array): string | boolean;
export function canParseUrl(input: string, base: string | undefined): boolean;
export function setUrlPart(href: string, part: number, value: string, offsets: Int32Array): string | undefined;
export function idnaToAscii(domain: string): string | undefined;
export function idnaToUnicode(domain: string): string;
/** As application/x-www-form-urlencoded. */
export function encodeFormText(text: string): string;
export function decodeFormText(text: string): string;
export function encodeFilePath(path: string): string;
export function percentDecodeBytes(text: Uint8Array): ArrayBuffer;
