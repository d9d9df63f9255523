// process.report: when a diagnostic report is made, and where it goes.
import { codedError, type SystemError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { hasFlag, optionValue } from '../../engine/options.ts';
import { validateBoolean, validateObject, validateString } from '../../engine/validate.ts';
import fs from '../fs/fs.public.ts';
import { signals } from '../os/constants.ts';
import { resolve } from '../path/posix.ts';
import { prepareLastReport } from './out_of_memory_binding.js';
import { process } from './process_object.ts';
import { writeRawStderr } from './raw_stderr.ts';
import { composeReport, type Occasion } from './report_contents.ts';
import { lastWords } from './uncaught.ts';

const profiles = lazy(() => import('../v8/profiles.ts'));

const settings = {
  directory: optionValue('--report-dir') ?? optionValue('--diagnostic-dir') ?? '',
  filename: optionValue('--report-filename') ?? '',
  compact: hasFlag('--report-compact'),
  excludeNetwork: hasFlag('--report-exclude-network'),
  signal: optionValue('--report-signal') ?? 'SIGUSR2',
  reportOnFatalError: hasFlag('--report-on-fatalerror'),
  reportOnSignal: hasFlag('--report-on-signal'),
  reportOnUncaughtException: hasFlag('--report-uncaught-exception'),
  excludeEnv: hasFlag('--report-exclude-env'),
};

function errorOrHere(error: unknown): unknown {
  if (error === undefined) return codedError(Error, 'ERR_SYNTHETIC', 'JavaScript Callstack');
  validateObject(error, 'err');
  return error;
}

const defaultName = () => settings.filename || profiles().diagnosticFileName('report', 'json');
const isStream = (name: string): name is 'stdout' | 'stderr' => name === 'stdout' || name === 'stderr';

/** Returns the file's name, or '' if it could not be written: a report must not become a second failure. */
function write(occasion: Omit<Occasion, 'filename'>, name?: string): string {
  const filename = name || defaultName();
  const contents = composeReport({ ...occasion, filename }, settings);
  const text = `${JSON.stringify(contents, undefined, settings.compact ? 0 : 2)}\n`;
  if (isStream(filename)) {
    process[filename].write(text);
    return filename;
  }
  try {
    fs.writeFileSync(resolve(settings.directory, filename), text);
  } catch (error) {
    writeRawStderr(`\nFailed to open Node.js report file: ${filename} (errno: ${-(error as SystemError).errno})\n`);
    return '';
  }
  writeRawStderr(`\nWriting Node.js report to file: ${filename}\nNode.js report completed\n`);
  return filename;
}

function writeReport(file?: unknown, error?: unknown): string {
  if (typeof file === 'object' && file !== null) return writeReport(undefined, file);
  if (file !== undefined) validateString(file, 'file');
  return write({ event: 'JavaScript API', trigger: 'API', error: errorOrHere(error) }, file);
}

function getReport(error?: unknown): object {
  const occasion = { event: 'JavaScript API', trigger: 'GetReport', filename: null, error: errorOrHere(error) };
  return JSON.parse(JSON.stringify(composeReport(occasion, settings)));
}

const onSignal = (event: string) => write({ event, trigger: 'Signal', error: 'No stack.' });
const onUncaught = (error: unknown) => write({ event: 'Exception', trigger: 'Exception', error });
let heardSignal: string | undefined;

function prepareForExhaustion(): void {
  const filename = defaultName();
  const occasion = {
    event: 'Allocation failed - JavaScript heap out of memory',
    trigger: 'OOMError',
    filename,
    error: 'No stack.',
  };
  const { header, javascriptStack, environmentVariables, userLimits } = composeReport(occasion, settings);
  const timeless = { ...header, dumpEventTime: undefined, dumpEventTimeStamp: undefined, cpus: undefined };
  const text = JSON.stringify({ header: timeless, javascriptStack, environmentVariables, userLimits });
  prepareLastReport(
    isStream(filename) ? filename : resolve(settings.directory, filename),
    text.slice('{"header":{'.length, -1),
  );
}

export function applyTriggers(): void {
  if (settings.reportOnFatalError) prepareForExhaustion();
  else prepareLastReport('', '');
  lastWords.report = settings.reportOnUncaughtException ? onUncaught : undefined;
  const wanted = settings.reportOnSignal ? settings.signal : undefined;
  if (wanted === heardSignal) return;
  if (heardSignal !== undefined) process.off(heardSignal, onSignal);
  if (wanted !== undefined) process.on(wanted, onSignal);
  heardSignal = wanted;
}

function change(name: keyof typeof settings, value: unknown): void {
  if (typeof settings[name] === 'string') validateString(value, name);
  else validateBoolean(value, name.startsWith('reportOn') ? 'trigger' : name);
  if (name === 'signal' && signals[value as string] === undefined) {
    throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${value}`);
  }
  Reflect.set(settings, name, value);
  applyTriggers();
}

export const report = { writeReport, getReport };
for (const name of Object.keys(settings) as (keyof typeof settings)[]) {
  const set = (value: unknown) => change(name, value);
  Object.defineProperty(report, name, { get: () => settings[name], set, enumerable: true, configurable: true });
}
