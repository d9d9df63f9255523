// node:sys, the old name of node:util.
import { warnDeprecated } from '../../engine/warnings.ts';
import util from './util.public.ts';

warnDeprecated('DEP0025', 'sys is deprecated. Use `node:util` instead.');

export default util;
