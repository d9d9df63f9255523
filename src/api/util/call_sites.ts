// util.getCallSites.
import { notBuilt } from '../../engine/errors.ts';
import { validateBoolean, validateInteger, validateObject } from '../../engine/validate.ts';
import { callSites } from './call_sites_binding.js';

interface Options {
  sourceMap?: boolean;
}

const maxFrames = 200;

export function getCallSites(frameCount: number | Options = 10, given?: Options): object[] {
  const onlyOptions = typeof frameCount === 'object' && given === undefined;
  const options = onlyOptions ? frameCount : given;
  const count = onlyOptions ? 10 : frameCount;
  if (options !== undefined) validateObject(options, 'options');
  if (options?.sourceMap !== undefined) validateBoolean(options.sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, maxFrames);
  if (options?.sourceMap) throw notBuilt('the sourceMap option of util.getCallSites');
  return callSites(count + 1)
    .slice(1)
    .map(([functionName, scriptId, scriptName, lineNumber, column]) => ({
      __proto__: null,
      functionName,
      scriptId: `${scriptId}`,
      scriptName,
      lineNumber,
      columnNumber: column,
      column,
    }));
}
