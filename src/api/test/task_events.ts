// A task, as an event describes it.
import type { Located, Outcome, Subject } from './events.ts';
import type { Task } from './task.ts';

export function locationOf({ nesting, location }: Task): Located {
  return { nesting, line: location?.line, column: location?.column, file: location?.file };
}

export function subjectOf({ name, nesting, id, parent, tags, location }: Task): Subject {
  const parentId = parent?.id ?? 0;
  return {
    name,
    nesting,
    testId: id,
    parentId,
    tags,
    line: location?.line,
    column: location?.column,
    file: location?.file,
  };
}

export function outcomeOf(task: Task): Outcome {
  const outcome = subjectOf(task) as Outcome;
  const { kind, failure, skip, todo, parent, standing } = task;
  outcome.testNumber = task.number;
  outcome.details = { duration_ms: task.durationMs, type: kind === 'suite' ? kind : 'test' };
  if (failure !== undefined) outcome.details.error = failure;
  if (standing !== undefined) {
    const { attempt, passedOnAttempt, key } = standing;
    Object.assign(outcome.details, { attempt, passed_on_attempt: passedOnAttempt, rerunKey: key });
  }
  if (parent?.parent !== undefined) outcome.classname = outcome.details.classname = parent.path().join('.');
  if (skip) outcome.skip = skip;
  else if (todo) outcome.todo = todo;
  else if (kind === 'test' && task.expectsFailure) {
    const label: unknown = Object(task.expectsFailure).label ?? task.expectsFailure;
    outcome.expectFailure = typeof label === 'string' ? label : true;
  }
  return outcome;
}
