export { URLSearchParams } from './search_params.ts';
export { URL } from './url.ts';
