// The tokens of the URL Pattern Standard.

export type TokenType =
  'open' | 'close' | 'regexp' | 'name' | 'char' | 'escaped' | 'modifier' | 'asterisk' | 'invalid' | 'end';

export interface Token {
  type: TokenType;
  index: number;
  value: string;
}

export const invalidPattern = (): Error =>
  Object.assign(new TypeError('Failed to construct URLPattern'), { code: 'ERR_INVALID_URL_PATTERN' });

const name = /[$_\p{ID_Start}](?:[$\p{ID_Continue}]|\u200c|\u200d)*/uy;
const punctuation: Record<string, TokenType> = {
  '{': 'open',
  '}': 'close',
  '*': 'asterisk',
  '+': 'modifier',
  '?': 'modifier',
};

/** Whether the text, put after a group's name, would read as more of that name. */
export const continuesName = (text: string): boolean => /^(?:[$\p{ID_Continue}]|\u200c|\u200d)/u.test(text);

/** The source of the regular expression whose '(' is at `open`. It must be ASCII, and capture nothing. */
function readRegExp(input: string, open: number): string | undefined {
  let depth = 1;
  for (let at = open + 1; at < input.length && input.charCodeAt(at) < 128; at++) {
    const char = input[at];
    if (char === '\\' && !(input.charCodeAt(++at) < 128)) break;
    if ((char === '?' && at === open + 1) || (char === '(' && input[at + 1] !== '?')) break;
    if (char === '(') depth++;
    if (char === ')' && --depth === 0) return input.slice(open + 1, at) || undefined;
  }
  return undefined;
}

const charAt = (input: string, index: number): string | undefined =>
  index < input.length ? String.fromCodePoint(input.codePointAt(index) as number) : undefined;

/** The token's type, its value if it is valid, and how many characters of syntax surround that. */
function readToken(input: string, index: number): [TokenType, string | undefined, number] {
  const char = charAt(input, index) as string;
  if (char === '\\') return ['escaped', charAt(input, index + 1), 1];
  if (char === '(') return ['regexp', readRegExp(input, index), 2];
  if (char !== ':') return [punctuation[char] ?? 'char', char, 0];
  name.lastIndex = index + 1;
  return ['name', name.exec(input)?.[0], 1];
}

export function tokenize(input: string, policy: 'strict' | 'lenient'): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < input.length; ) {
    const [type, value, syntax] = readToken(input, index);
    if (value === undefined && policy === 'strict') throw invalidPattern();
    tokens.push(value === undefined ? { type: 'invalid', index, value: input.charAt(index) } : { type, index, value });
    index += value === undefined ? 1 : value.length + syntax;
  }
  tokens.push({ type: 'end', index: input.length, value: '' });
  return tokens;
}
