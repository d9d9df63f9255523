// --test-rerun-failures. The state file is a list of attempts, each with the tests that had passed by its end. A test
// is known by where it is declared, and by how many were declared there before it.
import fs from '../fs/fs.public.ts';
import type { Declaration } from './declaration.ts';
import type { Outcome, TestEvent } from './events.ts';
import { placeOf } from './wording.ts';

interface Child {
  name: string;
  type?: 'suite' | 'test';
  skip?: boolean | string | undefined;
  todo?: boolean | string | undefined;
  file: string;
  line: number;
  column: number;
}

interface Pass {
  name: string;
  /** Of the tests around it and its own. Node's files lack it. */
  names?: string[];
  children: Child[];
  passed_on_attempt: number;
  duration_ms: number;
}

type Attempt = Record<string, Pass | undefined>;

/** What earlier attempts say of one test. */
export interface Standing {
  key: string;
  names: string[];
  attempt: number;
  passedOnAttempt: number | undefined;
  /** If it has passed, these are reported again in place of running it. */
  children: Declaration[];
}

function readAttempts(file: string): Attempt[] {
  const text = fs.existsSync(file) ? String(fs.readFileSync(file)).trim() : '';
  const attempts: unknown = JSON.parse(text || '[]');
  if (!Array.isArray(attempts)) throw new TypeError(`${file} is not the state of a test run`);
  return attempts;
}

/** For the process that runs the tests. */
export class EarlierAttempts {
  readonly #attempts: Attempt[];
  readonly #declaredAt = new Map<string, number>();

  constructor(file: string) {
    this.#attempts = readAttempts(file);
  }

  /** Call it once for each test, as it is declared. */
  standingOf({ name, location }: Declaration, parent: Standing | undefined): Standing {
    const place = placeOf(location);
    const earlier = this.#declaredAt.get(place) ?? 0;
    this.#declaredAt.set(place, earlier + 1);
    const key = earlier === 0 ? place : `${place}:(${earlier})`;
    const found = this.#attempts.at(-1)?.[key];
    const names = [...(parent?.names ?? []), name];
    // Suites that await declare their tests in another order once some have passed, so a key alone could mislead.
    const pass = found?.name === name && `${found.names ?? names}` === `${names}` ? found : undefined;
    const children = (pass?.children ?? []).map(({ name, type = 'test', skip, todo, file, line, column }) => ({
      kind: type,
      name,
      options: { skip, todo },
      body: undefined,
      location: { file, line, column },
    }));
    return { key, names, attempt: this.#attempts.length, passedOnAttempt: pass?.passed_on_attempt, children };
  }
}

/** For the process that reports the whole run. */
export class AttemptRecorder {
  readonly #file: string;
  readonly #passes: Attempt = {};
  /** The finished children of the open test at each depth. */
  readonly #children: Child[][] = [];
  readonly #openNames: string[] = [];

  constructor(file: string) {
    this.#file = file;
  }

  note(event: TestEvent): void {
    if (event.type === 'test:pass' || event.type === 'test:fail') this.#noteResult(event.data);
    if (event.type !== 'test:start') return;
    this.#children[event.data.nesting] = [];
    this.#openNames[event.data.nesting] = event.data.name;
  }

  #noteResult({ name, nesting, file = '', line = 0, column = 0, skip, todo, details }: Outcome): void {
    const { rerunKey, error, type, duration_ms, attempt = 0, passed_on_attempt = attempt } = details;
    this.#children[nesting - 1]?.push({ name, type, skip, todo, file, line, column });
    if (rerunKey === undefined || error !== undefined || skip) return;
    const names = this.#openNames.slice(0, nesting + 1);
    this.#passes[rerunKey] = { name, names, children: this.#children[nesting] ?? [], passed_on_attempt, duration_ms };
  }

  save(): void {
    fs.writeFileSync(this.#file, JSON.stringify([...readAttempts(this.#file), this.#passes], undefined, 2));
  }
}
