// The Encoding Standard's names and labels (https://encoding.spec.whatwg.org/#names-and-labels), but for
// "replacement", which TextDecoder refuses.

/** An ISO 8859 part's name, its usual spellings, then its other labels. */
const iso = (part: number, others = '') => `iso-8859-${part} iso8859-${part} iso8859${part} ${others}`;
const iso1987 = (part: number, year: number, others: string) =>
  iso(part, `iso_8859-${part} iso_8859-${part}:${year} ${others}`);
const windows = (page: number, others = '') => `windows-${page} cp${page} x-cp${page} ${others}`;

// The first of each line is the name.
const lines = [
  'utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8',
  'utf-16le utf-16 csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff',
  'utf-16be unicodefffe',
  'ibm866 866 cp866 csibm866',
  iso1987(2, 1987, 'csisolatin2 iso-ir-101 l2 latin2'),
  iso1987(3, 1988, 'csisolatin3 iso-ir-109 l3 latin3'),
  iso1987(4, 1988, 'csisolatin4 iso-ir-110 l4 latin4'),
  iso1987(5, 1988, 'csisolatincyrillic cyrillic iso-ir-144'),
  iso1987(
    6,
    1987,
    'arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e iso-8859-6-i iso-ir-127',
  ),
  iso1987(7, 1987, 'csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 sun_eu_greek'),
  iso1987(8, 1988, 'csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 visual'),
  'iso-8859-8-i csiso88598i logical',
  iso(10, 'csisolatin6 iso-ir-157 l6 latin6'),
  iso(13),
  iso(14),
  iso(15, 'csisolatin9 iso_8859-15 l9'),
  'iso-8859-16',
  'koi8-r cskoi8r koi koi8 koi8_r',
  'koi8-u koi8-ru',
  'macintosh csmacintosh mac x-mac-roman',
  `windows-874 ${iso(11, 'dos-874 tis-620')}`,
  windows(1250),
  windows(1251),
  windows(1252, iso1987(1, 1987, 'ansi_x3.4-1968 ascii cp819 csisolatin1 ibm819 iso-ir-100 l1 latin1 us-ascii')),
  windows(1253),
  windows(1254, iso1987(9, 1989, 'csisolatin5 iso-ir-148 l5 latin5')),
  windows(1255),
  windows(1256),
  windows(1257),
  windows(1258),
  'x-mac-cyrillic x-mac-ukrainian',
  'gbk chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk',
  'gb18030',
  'big5 big5-hkscs cn-big5 csbig5 x-x-big5',
  'euc-jp cseucpkdfmtjapanese x-euc-jp',
  'iso-2022-jp csiso2022jp',
  'shift_jis csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis',
  'euc-kr cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 windows-949',
  'x-user-defined',
];

const names = new Map<string, string>();
for (const line of lines) {
  const labels = line.trim().split(' ');
  for (const label of labels) names.set(label, labels[0] as string);
}

export function encodingOfLabel(label: string): string | undefined {
  // Only ASCII white space and capitals: trim() and toLowerCase() would accept too much.
  const word = /^[\t\n\f\r ]*([!-~]+)[\t\n\f\r ]*$/.exec(label)?.[1];
  return word === undefined ? undefined : names.get(word.toLowerCase());
}
