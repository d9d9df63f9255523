// The line of source, with a caret under it, that opens the report of an uncaught exception.
import { lazy } from '../../engine/lazy.ts';
import { interceptors } from '../module/interceptors.ts';

const files = lazy(() => import('../fs/fs.public.ts'));
const fileUrls = lazy(() => import('../url/file_url.ts'));
const sourceMaps = lazy(() => import('../module/source_map_support.ts'));

/** The file is a path or a URL. Lines and columns count from 0. */
type Place = [file: string, line: number, column: number];

const pathOf = (file: string) => (file.startsWith('file:') ? fileUrls().fileURLToPath(file) : file);

function readIfRegular(file: string): string {
  const path = pathOf(file);
  return files().default.statSync(path)?.isFile() ? String(files().default.readFileSync(path, 'utf8')) : '';
}

function show([file, line, column]: Place, source = readIfRegular(file)): string {
  if (source === '') return '';
  const text = source.split(/\r?\n/)[line];
  return `${file}:${line + 1}\n${text}\n${text.slice(0, column).replace(/[^\t]/g, ' ')}^\n`;
}

function firstPlaceIn(stack: string): Place | undefined {
  const frame = /^ {4}at (?:[^(\n]* \()?(?:async )?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/m.exec(stack);
  return frame === null ? undefined : [frame[1], Number(frame[2]) - 1, Number(frame[3]) - 1];
}

/** When the library threw, the line worth showing is the program's call. */
export function siteFromStack(stack: string): string {
  const place = firstPlaceIn(stack);
  return place === undefined ? '' : show(place);
}

/** The same site in the source that its file was generated from. Empty if no source map leads there. */
export function originalSite(site: string, stack: () => string): string {
  const parts = interceptors.noteCompiled && /^(.*):(\d+)\n[^\n]*\n(?:([ \t]*)\^+\n)?/.exec(site);
  const map = parts && sourceMaps().findSourceMap(parts[1]);
  if (!parts || !map) return '';

  const [shown, , line, indent] = parts;
  // Far into a minified line there is no caret to tell the column, but the stack has been mapped already.
  let place = indent === undefined ? firstPlaceIn(stack()) : undefined;
  if (indent !== undefined) {
    const { originalSource, originalLine = 0, originalColumn = 0 } = map.findEntry(Number(line) - 1, indent.length);
    if (originalSource !== undefined) place = [pathOf(originalSource), originalLine, originalColumn];
  }
  if (place === undefined) return '';

  const { sources = [], sourcesContent } = map.payload;
  const original = show(place, sourcesContent?.[sources.map(pathOf).indexOf(place[0])] ?? undefined);
  return original && original + site.slice(shown.length);
}
