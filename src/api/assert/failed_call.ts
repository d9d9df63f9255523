// The source text of the call that failed, for assert.ok's message. V8 gives the line and the column,
// so no file is read and code made by eval works too.
import type { AnyFunction } from '../../engine/validate.ts';
import { sourceLineOf } from '../util/call_sites_binding.js';

// What leads up to the called name, such as `assert.` or `t['assert']?.`.
const receiverChain = /(?:[\p{ID_Continue}$#]+(?:\[[^[\]]*\])*\s*\??\.\s*)*(?:[\p{ID_Continue}$]+(?:\[[^[\]]*\])*)?$/u;
const maxReceiverLength = 200;
// Quoted text and comments are single tokens, so that a parenthesis inside them does not count.
const tokens = /(["'`])(?:\\.|(?!\1).)*\1|\/\*.*?\*\/|\\.|[();]/gs;

function endOfCall(line: string, start: number): number {
  let depth = 0;
  for (const match of line.slice(start).matchAll(tokens)) {
    if (match[0] === '(') depth++;
    else if (match[0] === ')' && --depth <= 0) return start + match.index + 1;
    else if (match[0] === ';' && depth === 0) return start + match.index;
  }
  return line.length;
}

function escapeControl(character: string): string {
  return '\t\n\r'.includes(character) ? character : JSON.stringify(character).slice(1, -1);
}

/** The call that entered `callee`, as far as it goes on its first line. */
export function textOfCallTo(callee: AnyFunction): string | undefined {
  const limit = Error.stackTraceLimit;
  const captured = {};
  Reflect.set(Error, 'stackTraceLimit', 1);
  Error.captureStackTrace(captured, callee);
  Reflect.set(Error, 'stackTraceLimit', limit);
  const [line, column] = sourceLineOf(captured) ?? ['', 0];
  if (line === '') return undefined;
  const receiver = receiverChain.exec(line.slice(Math.max(column - maxReceiverLength, 0), column))?.[0] ?? '';
  return (receiver + line.slice(column, endOfCall(line, column))).replace(/\p{Cc}/gu, escapeControl);
}
