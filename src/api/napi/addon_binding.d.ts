/** Returns the add-on's exports. `runner` must be runEnteredTask. */
export function loadAddon(filename: string, url: string, flags: number, exports: unknown, runner: () => void): unknown;
export function runEnteredTask(): void;
export function tearDownAddons(): void;
