export interface Converter {
  readonly __converter: unique symbol;
}

export function openConverter(icuName: string, fatal: boolean): Converter;
/** Undefined if the converter is fatal and the bytes are bad. */
export function convert(converter: Converter, bytes: Uint8Array, flush: boolean): string | undefined;
/** `table` has a UTF-16 unit for each byte, and maps ASCII to itself. */
export function decodeByTable(bytes: Uint8Array, table: Uint16Array): string;
