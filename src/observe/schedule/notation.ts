// The value of --schedule: SEED, or SEED:DELAY,DELAY,... for a shrunk schedule, whose seed serves only Math.random.
// A delay is TAG+MS if an event is delivered late, and TAG@MS if a pool job starts late.

export interface Delay {
  /** The low bits of the event's causal name. */
  tag: number;
  us: number;
  beforeStart: boolean;
}

export interface Schedule {
  seed: number;
  plan?: readonly Delay[];
}

function parseDelay(text: string): Delay | undefined {
  const [, tag, side, ms] = /^([0-9a-f]{1,8})([+@])(\d{1,9}(?:\.\d{1,3})?)$/.exec(text) ?? [];
  if (tag === undefined) return undefined;
  return { tag: Number.parseInt(tag, 16), us: Math.round(Number(ms) * 1000), beforeStart: side === '@' };
}

export function parseSchedule(text: string): Schedule | undefined {
  const [, digits, delays] = /^(\d+)(?::(.*))?$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const seed = Number(BigInt.asUintN(53, BigInt(digits)));
  if (delays === undefined) return { seed };
  const plan = delays === '' ? [] : delays.split(',').map(parseDelay);
  return plan.every((delay) => delay !== undefined) ? { seed, plan } : undefined;
}

export function formatSchedule({ seed, plan }: Schedule): string {
  const delays = plan?.map(({ tag, us, beforeStart }) => `${tag.toString(16)}${beforeStart ? '@' : '+'}${us / 1000}`);
  return delays === undefined ? `${seed}` : `${seed}:${delays.join(',')}`;
}
