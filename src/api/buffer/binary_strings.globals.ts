export { atob, btoa } from './binary_strings.ts';
