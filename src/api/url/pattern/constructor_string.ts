// Splits a pattern that is written as one string, like a URL, into the patterns for its parts.
import { compile, matchesSpecialScheme, type PartName, type Parts, partNames } from './canonical.ts';
import { type Token, tokenize } from './tokenizer.ts';

const isPlain = ({ type }: Token): boolean => type === 'char' || type === 'escaped' || type === 'invalid';

/** For each token: the character, if it may divide two parts, and otherwise ''. */
function delimitersOf(tokens: Token[]): string[] {
  let depth = 0;
  return tokens.map((token, i) => {
    if (token.type === 'open') depth++;
    if (depth > 0) {
      if (token.type === 'close') depth--;
      return '';
    }
    const modifies = /^(?:name|regexp|close|asterisk)$/.test(tokens[i - 1]?.type ?? '');
    return isPlain(token) || (token.value === '?' && !modifies) ? token.value : '';
  });
}

export function splitConstructorString(input: string): Parts {
  const tokens = tokenize(input, 'lenient');
  const marks = delimitersOf(tokens);
  const end = tokens.length - 1;
  const parts: Parts = {};
  let at = 0;

  function find(chars: string, limit = end, start = at): number {
    let index = start;
    while (index < limit && (marks[index] === '' || !chars.includes(marks[index] as string))) index++;
    return index;
  }

  function take(part: PartName, stop: number, skipped = 0): void {
    parts[part] = input.slice(tokens[at]?.index, tokens[stop]?.index);
    at = stop + skipped;
  }

  function takeAuthority(): void {
    const stop = find('/?#');
    const credentialsEnd = find('@', stop);
    if (credentialsEnd < stop) take('username', find(':', credentialsEnd), 1);
    if (credentialsEnd < stop && at <= credentialsEnd) take('password', credentialsEnd, 1);
    const afterIpv6 = find('[', stop) < find(':', stop) ? find(']', stop) : at;
    const hostEnd = find(':', find('/?#'), afterIpv6);
    take('hostname', hostEnd);
    if (marks[at] !== ':') return;
    at++;
    take('port', find('/?#'));
  }

  let isSpecial = false;
  if (find(':') < end) {
    take('protocol', find(':'), 1);
    isSpecial = matchesSpecialScheme(compile('protocol', parts.protocol ?? ''));
    const hasSlashes = marks[at] === '/' && marks[at + 1] === '/';
    if (hasSlashes) at += 2;
    if (hasSlashes || isSpecial) takeAuthority();
    else parts.hostname = parts.pathname = '';
    if (parts.hostname !== undefined) parts.port ??= '';
  }
  if (find('?#') > at || (at === end && parts.protocol === undefined)) take('pathname', find('?#'));
  if (marks[at] === '?') {
    at++;
    take('search', find('#'));
  }
  if (marks[at] === '#') {
    at++;
    take('hash', end);
  }

  // A part that is passed over is empty; one that is left off the end matches anything.
  const given = partNames.filter((part) => part in parts);
  if (given[0] === 'protocol' && (parts.search ?? parts.hash) !== undefined) parts.pathname ??= isSpecial ? '/' : '';
  if (given.length > 1 && parts.hash !== undefined) parts.search ??= '';
  return parts;
}
