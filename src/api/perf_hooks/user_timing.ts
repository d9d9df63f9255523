// Marks and measures, as the User Timing standard has them.
import { elapsedMs } from '../../engine/engine_binding.js';
import { codedError, invalidArgValue, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { validateNumber, validateObject, validateString } from '../../engine/validate.ts';
import { exposeFields, internal, PerformanceEntry, PerformanceMeasure } from './entry.ts';
import { milestones } from './loop_timing.ts';
import { keep, kept, notifyObservers } from './timeline.ts';

const cloning = lazy(() => import('../v8/structured_clone.ts'));
const exceptions = lazy(() => import('../events/dom_exception.ts'));

const markTimes = new Map<string, number>();

const copyDetail = (detail: unknown) =>
  detail === undefined || detail === null ? null : cloning().structuredClone(detail);

function checkTimestamp(time: number): number {
  if (time < 0) throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

function toMarkName(given: unknown): string {
  const name = `${given}`;
  if (Object.hasOwn(milestones, name)) throw invalidArgValue('name', name);
  return name;
}

export interface MarkOptions {
  startTime?: number;
  detail?: unknown;
}

export class PerformanceMark extends PerformanceEntry {
  constructor(given: string, options: MarkOptions | null | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    const name = toMarkName(given);
    if (options !== undefined && options !== null) validateObject(options, 'options');
    const startTime = options?.startTime ?? elapsedMs();
    validateNumber(startTime, 'startTime');
    super(internal, {
      name,
      entryType: 'mark',
      startTime: checkTimestamp(startTime),
      duration: 0,
      detail: copyDetail(options?.detail),
    });
    markTimes.set(name, startTime);
  }
}
exposeFields(PerformanceMark, ['detail']);

function publish<Entry extends PerformanceEntry>(entry: Entry): Entry {
  notifyObservers(entry);
  keep(entry);
  return entry;
}

export function mark(name: string, options?: MarkOptions): PerformanceMark {
  return publish(new PerformanceMark(name, options));
}

type Moment = string | number;

function timeOf(moment: Moment): number {
  if (typeof moment === 'number') return checkTimestamp(moment);
  const name = `${moment}`;
  const time = Object.hasOwn(milestones, name) ? milestones[name]() : markTimes.get(name);
  if (time !== undefined) return time;
  throw new (exceptions().DOMException)(`The "${name}" performance mark has not been set`, 'SyntaxError');
}

export interface MeasureOptions {
  start?: Moment;
  end?: Moment;
  duration?: number;
  detail?: unknown;
}

function badOptions(message: string): Error {
  return codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);
}

export function measure(name: string, startOrOptions?: string | MeasureOptions, endMark?: Moment): PerformanceMeasure {
  validateString(name, 'name');
  const options: MeasureOptions = typeof startOrOptions === 'object' ? (startOrOptions ?? {}) : {};
  const { end = endMark, duration, start = typeof startOrOptions === 'string' ? startOrOptions : undefined } = options;
  if (endMark !== undefined && (options.start !== undefined || options.end !== undefined)) {
    throw badOptions('endMark must not be specified');
  }
  if (options.start !== undefined && options.end !== undefined && duration !== undefined) {
    throw badOptions('Must not have options.start, options.end, and options.duration specified');
  }
  const span = duration === undefined || (options.start ?? options.end) === undefined ? undefined : timeOf(duration);
  let endTime = end === undefined ? undefined : timeOf(end);
  let startTime = start === undefined ? undefined : timeOf(start);
  endTime ??= startTime !== undefined && span !== undefined ? startTime + span : elapsedMs();
  startTime ??= span === undefined ? 0 : endTime - span;
  const detail = copyDetail(options.detail);
  return publish(
    new PerformanceMeasure(internal, { name, entryType: 'measure', startTime, duration: endTime - startTime, detail }),
  );
}

export function clearEntries(type: string, name: unknown): void {
  const only = name === undefined ? undefined : type === 'mark' ? toMarkName(name) : `${name}`;
  kept[type] = only === undefined ? [] : kept[type].filter((entry) => entry.name !== only);
  if (type !== 'mark') return;
  if (only === undefined) markTimes.clear();
  else markTimes.delete(only);
}
