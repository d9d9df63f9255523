// A run, as its reporters see it: the events of Node's TestsStream.
import type { TestFailure } from './failure.ts';

export interface Located {
  /** A top-level test has 0. */
  nesting: number;
  line?: number;
  column?: number;
  file?: string;
  entryFile?: string;
}

export interface Subject extends Located {
  name: string;
  testId: number;
  parentId: number;
  tags: readonly string[];
}

export interface Outcome extends Subject {
  testNumber: number;
  details: {
    duration_ms: number;
    type: 'suite' | 'test';
    error?: TestFailure;
    classname?: string;
    passed?: boolean;
    attempt?: number;
    passed_on_attempt?: number;
    /** Its name in the state file of reruns. */
    rerunKey?: string;
  };
  classname?: string;
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: boolean | string;
}

export type Counts = Record<
  'tests' | 'failed' | 'passed' | 'cancelled' | 'skipped' | 'todo' | 'topLevel' | 'suites',
  number
>;

/** These come as things happen. The others come in the order of declaration. */
type ProgressEvent =
  | { type: 'test:enqueue' | 'test:dequeue'; data: Subject & { type: string } }
  | { type: 'test:complete'; data: Outcome };

export type TestEvent =
  | ProgressEvent
  | { type: 'test:start'; data: Subject }
  | { type: 'test:pass' | 'test:fail'; data: Outcome }
  | { type: 'test:plan'; data: Located & { count: number } }
  | { type: 'test:diagnostic'; data: Located & { message: string; level: string } }
  | { type: 'test:log'; data: Subject & { message: string; data: unknown } }
  | { type: 'test:stdout' | 'test:stderr'; data: { file: string; message: string; entryFile?: string } }
  | {
      type: 'test:summary';
      data: { success: boolean; counts: Counts; duration_ms: number; file?: string; entryFile?: string };
    };

export interface Sink {
  /** The built-in reporters have no use for a ProgressEvent, and making them takes time. */
  readonly wantsProgress: boolean;
  /** It reports one file of a larger run, which adds up the totals itself. */
  readonly isPartial?: boolean;
  emit(event: TestEvent): void;
  /** Resolves when all is written. Only a program's own reporter still has work to do on return. */
  end(): Promise<unknown> | undefined;
}

/** Turns events into the text of a report. */
export interface Formatter {
  format(event: TestEvent): string;
  end(): string;
}
