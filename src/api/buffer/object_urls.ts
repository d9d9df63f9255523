// The Blobs behind URL.createObjectURL, kept until their URL is revoked.
import { invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';

import { type Blob, isBlob } from './blob.ts';

const random = lazy(() => import('../crypto/random.ts'));
const urls = lazy(() => import('../url/url.ts'));
const registered = new Map<string, Blob>();

function keyOf(url: unknown): string {
  const parsed = urls().URL.parse(`${url}`);
  return parsed ? parsed.protocol + parsed.pathname : '';
}

export function createObjectURL(blob: unknown): string {
  if (!isBlob(blob)) throw invalidArgType('obj', 'Blob', blob);
  const url = `blob:nodedata:${random().randomUUID()}`;
  registered.set(url, blob);
  return url;
}

export function revokeObjectURL(url: unknown): void {
  registered.delete(keyOf(url));
}

export function resolveObjectURL(url: unknown): Blob | undefined {
  const blob = registered.get(keyOf(url));
  return blob?.slice(0, blob.size, blob.type);
}
