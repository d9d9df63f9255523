// process.getActiveResourcesInfo. Each API counts its own resources, and only when asked.

const reporters: (() => string[])[] = [];

/** `reporter` gives one type name for each of its resources that keeps the loop alive. */
export function reportResources(reporter: () => string[]): void {
  reporters.push(reporter);
}

export function getActiveResourcesInfo(): string[] {
  return reporters.flatMap((reporter) => reporter());
}
