// The report for tools: TAP version 13, with a YAML block under each result.
import { inspect } from '../util/inspect.ts';
import type { Bag } from '../util/intrinsics.ts';
import type { TestFailure } from './failure.ts';
import { directiveOf, type Outcome, type Reporter, type Write } from './reporter.ts';

/** Written as a YAML block even when it has one line. */
class Block {
  readonly lines: string[];

  constructor(lines: string[]) {
    this.lines = lines;
  }
}

/** A name must not end its line or begin a directive. */
function escapeName(text: string): string {
  return text.replace(/[\\#]/g, '\\$&').replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
}

function yaml(key: string, value: unknown, ancestors: unknown[] = []): string[] {
  const nest = (lines: string[]) => lines.map((line) => `  ${line}`);
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (value instanceof Block) return [`${key}: |-`, ...nest(value.lines)];
  if (typeof value === 'string' && value.includes('\n')) return yaml(key, new Block(value.split('\n')));
  if (typeof value !== 'object') return [`${key}: ${inspect(value, { breakLength: Infinity })}`];
  if (ancestors.includes(value)) return [`${key}: <Circular>`];
  if (value instanceof Date) return [`${key}: ${inspect(value)}`];
  return [
    `${key}:`,
    ...nest(Object.entries(value).flatMap(([name, inner]) => yaml(name, inner, [...ancestors, value]))),
  ];
}

function failureFields({ failureType, message, cause }: TestFailure): Bag {
  const thrown: Bag = typeof cause === 'object' && cause !== null ? (cause as Bag) : {};
  const fields: Bag = { failureType, error: message, code: thrown.code ?? 'ERR_TEST_FAILURE' };
  if (thrown.name !== 'Error') fields.name = thrown.name;
  if ('expected' in thrown && 'actual' in thrown) {
    Object.assign(fields, { expected: thrown.expected, actual: thrown.actual, operator: thrown.operator });
  }
  const frames = typeof thrown.stack === 'string' ? thrown.stack.match(/(?<=^ {4}at ).*/gm) : null;
  if (frames !== null) fields.stack = new Block(frames);
  return fields;
}

export class TapReporter implements Reporter {
  private readonly write: Write;

  constructor(write: Write) {
    this.write = write;
    write('TAP version 13\n');
  }

  open(task: Outcome, depth: number): void {
    this.lines([`# Subtest: ${escapeName(task.name)}`], depth);
  }

  result(task: Outcome, depth: number, number: number, childCount: number): void {
    const { failure, location } = task;
    if (childCount === 0) this.open(task, depth);
    else this.lines([`1..${childCount}`], depth + 1);
    const directive = directiveOf(task);
    const remark = directive ? ` # ${directive.word} ${escapeName(directive.reason)}`.trimEnd() : '';
    const fields: Bag = { duration_ms: Number((task.durationMs ?? 0).toFixed(6)), type: task.kind };
    if (failure !== undefined) {
      Object.assign(
        fields,
        { location: location && `${location.file}:${location.line}:${location.column}` },
        failureFields(failure),
      );
    }
    const block = ['---', ...Object.entries(fields).flatMap(([key, value]) => yaml(key, value)), '...'];
    this.lines(
      [
        `${failure ? 'not ok' : 'ok'} ${number} - ${escapeName(task.name)}${remark}`,
        ...block.map((line) => `  ${line}`),
      ],
      depth,
    );
  }

  note(message: string, depth: number): void {
    this.lines([`# ${escapeName(message)}`], depth);
  }

  end(topLevelCount: number, notes: string[]): void {
    this.lines([`1..${topLevelCount}`], 0);
    for (const note of notes) this.note(note, 0);
  }

  private lines(lines: string[], depth: number): void {
    this.write(lines.map((line) => `${'    '.repeat(depth)}${line}\n`).join(''));
  }
}
