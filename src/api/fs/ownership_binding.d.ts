/** Closes its descriptor unless it is unloaded. */
export type Shipment = { readonly shipment: unique symbol };

export function shipDescriptor(fd: number): Shipment;
export function unloadDescriptor(shipment: Shipment): number;
/** Has the descriptor closed when this runtime ends. False if it was owned already. */
export function own(fd: number): boolean;
/** False if it was not owned. */
export function disown(fd: number): boolean;
