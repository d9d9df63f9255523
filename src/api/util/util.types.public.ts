import * as types from './types.ts';

export default { ...types };
