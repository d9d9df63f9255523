// The pattern for one part of a URL: parsed to a list of pieces, which gives a RegExp and a normal spelling.
import { continuesName, invalidPattern, type Token, type TokenType, tokenize } from './tokenizer.ts';

export interface Syntax {
  /** Where a named group stops. */
  delimiter: string;
  /** The character before a group that becomes optional along with it. */
  prefix: string;
  ignoreCase: boolean;
  canonicalize(text: string): string;
}

interface Piece {
  type: 'text' | 'regexp' | 'segment' | 'anything';
  /** The text, or the source that matches the group. */
  value: string;
  modifier: string;
  name: string;
  prefix: string;
  suffix: string;
}

const escapeRegExp = (text: string): string => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
export const escapePattern = (text: string): string => text.replace(/[+*?:{}()\\]/g, '\\$&');

class PieceParser {
  readonly #pieces: Piece[] = [];
  readonly #names = new Set<string>();
  readonly #tokens: Token[];
  readonly #syntax: Syntax;
  #at = 0;
  #pendingText = '';
  #unnamed = 0;

  constructor(pattern: string, syntax: Syntax) {
    this.#tokens = tokenize(pattern, 'strict');
    this.#syntax = syntax;
  }

  #take(type: TokenType): string | undefined {
    return this.#tokens[this.#at]?.type === type ? this.#tokens[this.#at++]?.value : undefined;
  }

  #takeChar(): string | undefined {
    return this.#take('char') ?? this.#take('escaped');
  }

  #takeText(): string {
    let text = '';
    for (let char = this.#takeChar(); char !== undefined; char = this.#takeChar()) text += char;
    return text;
  }

  #takeGroup(): [name: string | undefined, source: string | undefined] {
    const name = this.#take('name');
    return [name, this.#take('regexp') ?? (name === undefined && this.#take('asterisk') ? '.*' : undefined)];
  }

  #takeModifier(): string {
    return this.#take('modifier') ?? this.#take('asterisk') ?? '';
  }

  #canonical(text: string): string {
    return text === '' ? '' : this.#syntax.canonicalize(text);
  }

  #addText(text: string, modifier: string): void {
    if (text === '') return;
    this.#pieces.push({ type: 'text', value: this.#canonical(text), modifier, name: '', prefix: '', suffix: '' });
  }

  #flushText(): void {
    this.#addText(this.#pendingText, '');
    this.#pendingText = '';
  }

  #addGroup(prefix: string, given: string | undefined, source: string | undefined, suffix: string): void {
    const modifier = this.#takeModifier();
    const isText = given === undefined && source === undefined;
    if (isText && modifier === '') {
      this.#pendingText += prefix;
      return;
    }
    this.#flushText();
    if (isText) {
      this.#addText(prefix, modifier);
      return;
    }
    const name = given ?? String(this.#unnamed++);
    if (this.#names.has(name)) throw invalidPattern();
    this.#names.add(name);
    const segment = `[^${escapeRegExp(this.#syntax.delimiter)}]+?`;
    const value = source ?? segment;
    const wildcard = value === '.*' ? 'anything' : 'regexp';
    const type = value === segment ? 'segment' : wildcard;
    this.#pieces.push({
      type,
      value,
      modifier,
      name,
      prefix: this.#canonical(prefix),
      suffix: this.#canonical(suffix),
    });
  }

  parse(): Piece[] {
    while (this.#take('end') === undefined) {
      const char = this.#take('char');
      const [name, source] = this.#takeGroup();
      if (name !== undefined || source !== undefined) {
        const isPrefix = char === this.#syntax.prefix;
        if (!isPrefix) this.#pendingText += char ?? '';
        this.#addGroup(isPrefix ? char : '', name, source, '');
        continue;
      }
      const text = char ?? this.#take('escaped');
      this.#pendingText += text ?? '';
      if (text !== undefined) continue;
      if (!this.#take('open')) throw invalidPattern();
      const group = [this.#takeText(), ...this.#takeGroup(), this.#takeText()] as const;
      if (!this.#take('close')) throw invalidPattern();
      this.#addGroup(...group);
    }
    this.#flushText();
    return this.#pieces;
  }
}

function toRegExpSource(piece: Piece): string {
  const { type, value, modifier } = piece;
  if (type === 'text') return modifier === '' ? escapeRegExp(value) : `(?:${escapeRegExp(value)})${modifier}`;
  const prefix = escapeRegExp(piece.prefix);
  const suffix = escapeRegExp(piece.suffix);
  const repeats = modifier === '*' || modifier === '+';
  if (prefix === '' && suffix === '') {
    // The Standard nests one repetition in another here, which matches the same text in exponential time.
    if (repeats && type === 'segment') return `(${value.slice(0, -2)}${modifier})`;
    if (repeats && type === 'anything') return '(.*)';
    return repeats ? `((?:${value})${modifier})` : `(${value})${modifier}`;
  }
  if (!repeats) return `(?:${prefix}(${value})${suffix})${modifier}`;
  const body = type === 'anything' ? value : `(?:${value})(?:${suffix}${prefix}(?:${value}))*`;
  return `(?:${prefix}(${body})${suffix})${modifier === '*' ? '?' : ''}`;
}

const isNumbered = (piece: Piece): boolean => /^\d/.test(piece.name);

/** Whether the group would be read differently without braces around it. */
function needsBraces(piece: Piece, previous: Piece | undefined, next: Piece | undefined, syntax: Syntax): boolean {
  if (piece.suffix !== '' || (piece.prefix !== '' && piece.prefix !== syntax.prefix)) return true;
  if (piece.prefix === '' && previous?.type === 'text' && previous.value.at(-1) === syntax.prefix) return true;
  const endsWithName = !isNumbered(piece) && piece.type === 'segment' && piece.modifier === '';
  if (!endsWithName || next === undefined || next.prefix !== '' || next.suffix !== '') return false;
  return next.type === 'text' ? continuesName(next.value) : isNumbered(next);
}

function spell(piece: Piece, previous: Piece | undefined, next: Piece | undefined, syntax: Syntax): string {
  const { type, value, modifier, prefix, suffix } = piece;
  if (type === 'text') return modifier === '' ? escapePattern(value) : `{${escapePattern(value)}}${modifier}`;
  const braced = needsBraces(piece, previous, next, syntax);
  const named = !isNumbered(piece);
  // Straight after another group, '*' would be that group's modifier.
  const starIsClear = !previous || previous.type === 'text' || previous.modifier !== '' || braced || prefix !== '';
  let group = `(${value})`;
  if (type === 'anything' && !named && starIsClear) group = '*';
  if (type === 'segment' && named) group = continuesName(suffix) ? '\\' : '';
  const text = `${escapePattern(prefix)}${named ? `:${piece.name}` : ''}${group}${escapePattern(suffix)}`;
  return (braced ? `{${text}}` : text) + modifier;
}

export class Component {
  readonly pattern: string;
  readonly regExp: RegExp;
  readonly names: string[];
  readonly hasRegExpGroups: boolean;

  constructor(pattern: string, syntax: Syntax) {
    const pieces = new PieceParser(pattern, syntax).parse();
    const source = pieces.map(toRegExpSource).join('');
    try {
      this.regExp = new RegExp(`^${source}$`, syntax.ignoreCase ? 'vi' : 'v');
    } catch {
      throw invalidPattern();
    }
    this.pattern = pieces.map((piece, i) => spell(piece, pieces[i - 1], pieces[i + 1], syntax)).join('');
    this.names = pieces.filter(({ type }) => type !== 'text').map(({ name }) => name);
    this.hasRegExpGroups = pieces.some(({ type }) => type === 'regexp');
  }
}
