// Each format's class name, from which the names of its functions derive, and its mode.
import { constants as c } from './constants.ts';

export const formats = [
  { name: 'Deflate', mode: c.DEFLATE },
  { name: 'Inflate', mode: c.INFLATE },
  { name: 'Gzip', mode: c.GZIP },
  { name: 'Gunzip', mode: c.GUNZIP },
  { name: 'DeflateRaw', mode: c.DEFLATERAW },
  { name: 'InflateRaw', mode: c.INFLATERAW },
  { name: 'Unzip', mode: c.UNZIP },
  { name: 'BrotliCompress', mode: c.BROTLI_ENCODE },
  { name: 'BrotliDecompress', mode: c.BROTLI_DECODE },
  { name: 'ZstdCompress', mode: c.ZSTD_COMPRESS },
  { name: 'ZstdDecompress', mode: c.ZSTD_DECOMPRESS },
] as const;

export type FormatName = (typeof formats)[number]['name'];
