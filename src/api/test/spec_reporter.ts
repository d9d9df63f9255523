// The report for people: a line for each test, and the errors together at the end.
import { paint } from '../util/inspect/palette.ts';
import { inspect } from '../util/inspect.ts';
import { directiveOf, type Outcome, placeOf, type Reporter, type Write } from './reporter.ts';

export class SpecReporter implements Reporter {
  private readonly write: Write;
  private readonly colors: boolean;
  private readonly failed: Outcome[] = [];

  constructor(write: Write, colors: boolean) {
    this.write = write;
    this.colors = colors;
  }

  open(task: Outcome, depth: number): void {
    this.line(`▶ ${task.name}`, depth);
  }

  result(task: Outcome, depth: number): void {
    if (task.failure !== undefined && task.failure.failureType !== 'subtestsFailed') this.failed.push(task);
    this.line(this.title(task), depth);
  }

  note(message: string, depth: number): void {
    this.line(this.tint(`ℹ ${message}`, 'blue'), depth);
  }

  end(_topLevelCount: number, notes: string[]): void {
    for (const note of notes) this.note(note, 0);
    if (this.failed.length > 0) this.line(`\n${this.tint('✖ failing tests:', 'red')}`, 0);
    for (const task of this.failed) {
      const error = inspect(task.failure?.cause, { colors: this.colors, breakLength: Infinity });
      this.line(`\ntest at ${placeOf(task)}\n${this.title(task)}\n  ${error.replaceAll('\n', '\n  ')}`, 0);
    }
  }

  private title(task: Outcome): string {
    let [mark, color] = ['✔', 'green'];
    if (task.failure !== undefined) [mark, color] = task.todo ? ['⚠', 'yellow'] : ['✖', 'red'];
    else if (task.skip) [mark, color] = ['﹣', 'gray'];
    const duration =
      task.durationMs === undefined ? '' : ` ${this.tint(`(${Number(task.durationMs.toFixed(6))}ms)`, 'gray')}`;
    const directive = directiveOf(task);
    return (
      this.tint(`${mark} ${task.name}`, color) +
      duration +
      (directive ? ` # ${directive.reason || directive.word}` : '')
    );
  }

  private tint(text: string, color: string): string {
    return this.colors ? paint(text, color) : text;
  }

  private line(text: string, depth: number): void {
    this.write(`${'  '.repeat(depth)}${text}\n`);
  }
}
