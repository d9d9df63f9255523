// Fills import.meta, which V8 asks for when a module first uses it.
import { lazy } from '../../engine/lazy.ts';
import { hasFlag } from '../../engine/options.ts';
import { dirname } from '../path/posix.ts';
import { placeAt, resolveByDefault } from './esm_resolve.ts';
import { interceptors } from './interceptors.ts';
import { isEntry } from './main_url.ts';

const hooked = lazy(() => import('./esm_hooks.ts'));

type Initialiser = (meta: object) => void;

// Modules that are not the loader's own, by V8's script id. Each keeps its initialiser alive itself.
const initialisers = new Map<number, WeakRef<Initialiser>>();
const collected = new FinalizationRegistry<number>((scriptId) => initialisers.delete(scriptId));

export function initialiseMetaWith(scriptId: number, initialise: Initialiser): void {
  initialisers.set(scriptId, new WeakRef(initialise));
  collected.register(initialise, scriptId);
}

export function initialiseMeta(meta: object, url: string, scriptId: number): void {
  if (initialisers.has(scriptId)) {
    initialisers.get(scriptId)?.deref()?.(meta);
    return;
  }
  const place = placeAt(url);
  function resolve(specifier: unknown, parentURL?: unknown): string {
    const usesParent = parentURL !== undefined && hasFlag('--experimental-import-meta-resolve');
    const parent = usesParent ? placeAt(`${parentURL}`) : place;
    if (!interceptors.hasHooks) return resolveByDefault(`${specifier}`, parent, { mayBeMissing: true }).url;
    return hooked().resolveThroughHooks(`${specifier}`, parent, undefined, { mayBeMissing: true }).place.url;
  }
  if (place.path !== undefined) Object.assign(meta, { dirname: dirname(place.path), filename: place.path });
  Object.assign(meta, { main: isEntry(url), resolve, url });
}
