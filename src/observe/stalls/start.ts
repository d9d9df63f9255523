// --stalls. The work is done in detector.cc; this starts it, and tells monitoring tools what it finds.
import { lazy } from '../../engine/lazy.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { optionValue } from '../../engine/options.ts';
import { watchForEnd } from '../ending.ts';
import { refuse, wholeNumberOption } from '../option_values.ts';
import { beforeBatchedCallback, followOrigins, origins } from '../origins.ts';
import { watchBuiltins } from './json_calls.ts';
import { nextCallback, startDetector, takeUnpublished } from './stalls_binding.js';

const channels = lazy(() => import('../../api/diagnostics_channel/channel.ts'));
const stallChannel = () => channels().channel('rondo.stall');

const defaultThresholdMs = 100;
const { parse } = JSON;

/** False if nobody listens, in which case the stalls are forgotten. */
export function prepareToPublish(): boolean {
  if (!stallChannel().hasSubscribers) takeUnpublished();
  return stallChannel().hasSubscribers;
}

export function publish(): void {
  for (const stall of takeUnpublished()) stallChannel().publish(parse(stall));
}

export function start(): void {
  const thresholdMs = wholeNumberOption('--stalls', 'milliseconds', 1) ?? defaultThresholdMs;
  const format = optionValue('--stalls-format') ?? 'text';
  if (format !== 'text' && format !== 'json') refuse(`--stalls-format takes text or json, not '${format}'`);
  followOrigins(origins.Detail.none, {});
  beforeBatchedCallback(nextCallback);
  startDetector(thresholdMs, format === 'json', watchBuiltins());
  atExit(publish);
  watchForEnd();
}
