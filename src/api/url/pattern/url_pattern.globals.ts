export { URLPattern } from './url_pattern.ts';
