// The order that a seed gives. Each draw depends only on its arguments, so timing cannot change a later one.

/** A whole number below `count`. `label` tells this draw from the run's others. */
export function draw(seed: number, label: string, count: number): number {
  let hash = seed;
  for (const character of `${label}:${count}`) {
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return (hash >>> 0) % count;
}

export function shuffled(names: readonly string[], seed: number): string[] {
  const left = [...names];
  return names.flatMap((name) => left.splice(draw(seed, name, left.length), 1));
}
