/** Closes its descriptor unless it is unloaded. */
export type Shipment = { readonly shipment: unique symbol };

export function shipDescriptor(fd: number): Shipment;
export function unloadDescriptor(shipment: Shipment): number;
/** From now on, what this runtime opens is closed when it ends, unless it is disowned. */
export function enable(): void;
export function disown(fd: number): void;
