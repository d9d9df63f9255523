// Runs test files without isolation: each is imported here, and all their tests share one root.
import { importByName } from '../module/esm_dynamic.ts';
import { urlOfPath } from '../module/locations.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import type { Sink } from './events.ts';
import { filesInOrder, type RunPlan } from './run_plan.ts';
import { select } from './selection.ts';
import { openSession, type Session } from './session.ts';

/** A file that declares no test, or fails to load, counts as one test itself. */
async function load(session: Session, name: string, file: string): Promise<void> {
  const { root } = session;
  const declared = root.children.length;
  session.entryFile = file;
  const loading = importByName(undefined, urlOfPath(file), undefined, false);
  const hasFailed = await loading.then(
    () => false,
    () => true,
  );
  if (!hasFailed && root.children.length > declared) return;
  void root.add({ kind: 'test', name, options: {}, body: () => loading, location: { file, line: 1, column: 1 } });
}

interface Surroundings {
  /** What it declares, such as hooks, belongs to the run. */
  preload?(): Promise<void>;
  onEnd?(): unknown;
}

/** Resolves once the files are loaded. The run ends when the loop has nothing left to do. */
export function runInThisProcess(plan: RunPlan, sink: Sink, { preload, onEnd }: Surroundings = {}): Promise<void> {
  process.env.NODE_TEST_WORKER_ID = '1';
  select(plan);
  const session = openSession({ ...plan, sink });
  session.onEnd = onEnd;
  session.cancelOn(plan.signal);
  return session.whileLoading(async () => {
    await preload?.();
    for (const name of filesInOrder(plan)) await load(session, name, resolve(plan.cwd, name));
  });
}
