type Named = [name: string, value: number][];

export function signalNumbers(): Named;
export function errorNumbers(): Named;
export function dlopenFlags(): Named;
export function priorities(): Named;
