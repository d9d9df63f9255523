// What a descriptor can be, and the statuses that calls on one give.

/** In the order of Kind in descriptor.h. */
export const Kind = { invalid: 0, unknown: 1, file: 2, terminal: 3, pipe: 4, unix: 5, tcp: 6, udp: 7 } as const;

export const ENOENT = -2;
export const ESRCH = -3;
export const EBADF = -9;
export const EAGAIN = -11;
export const EACCES = -13;
export const EINVAL = -22;
export const ENFILE = -23;
export const EMFILE = -24;
export const ENOTTY = -25;
export const EPIPE = -32;
export const ENOTSUP = -95;
export const EADDRINUSE = -98;
export const EISCONN = -106;
export const ENOTCONN = -107;
export const ETIMEDOUT = -110;
export const EALREADY = -114;
export const ECANCELED = -125;
export const EOF = -4095;

export function isStreamKind(kind: number): boolean {
  return kind === Kind.pipe || kind === Kind.unix || kind === Kind.tcp;
}
