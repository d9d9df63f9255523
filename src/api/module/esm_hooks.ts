// The ES loader's two steps, run through module.registerHooks()'s chains.
import { type Place, placeAt, placeOfFile, type ResolveSettings, resolveByDefault } from './esm_resolve.ts';
import { formatOfPlace, formatOfSource, type Loaded, loadByDefault, textOf } from './esm_source.ts';
import { conditionsIn, runLoadHooks, runResolveHooks } from './hooks.ts';
import { workingDirectory } from './locations.ts';
import type { ImportAttributes } from './module_compiler_binding.js';
import { settings } from './settings.ts';
import { toBuffer } from './source_bytes.ts';

function copyOf(attributes: ImportAttributes | undefined): ImportAttributes {
  return Object.assign(Object.create(null), attributes);
}

function conditions(): string[] {
  return settings().importConditions.split('\0');
}

/** The entry point has no parent. */
export function resolveThroughHooks(
  specifier: string,
  parent: Place | undefined,
  attributes: ImportAttributes | undefined,
  options?: ResolveSettings,
): { place: Place; attributes: ImportAttributes | undefined; format: string | null | undefined } {
  const context = { parentURL: parent?.url, importAttributes: copyOf(attributes), conditions: conditions() };
  const resolved = runResolveHooks(specifier, context, (finalSpecifier, final) => {
    const from = final.parentURL === undefined ? placeOfFile(workingDirectory()) : placeAt(`${final.parentURL}`);
    const place = resolveByDefault(`${finalSpecifier}`, from, {
      ...options,
      conditions: conditionsIn(final).join('\0'),
    });
    return { url: place.url, format: formatOfPlace(place) };
  });
  return { place: placeAt(resolved.url), attributes: resolved.importAttributes ?? attributes, format: resolved.format };
}

export function loadThroughHooks(place: Place, attributes: ImportAttributes | undefined, hint?: string | null): Loaded {
  const context = { format: hint, importAttributes: copyOf(attributes), conditions: conditions() };
  const { format, source, responseURL } = runLoadHooks(place.url, context, (url, final) => {
    const loaded = loadByDefault(placeAt(url), final.importAttributes, final.format);
    return { format: loaded.format, responseURL: url, source: loaded.source ? toBuffer(loaded.source) : loaded.source };
  });
  return { format: format ?? formatOfSource(place, textOf(source ?? '')), source, responseURL };
}
