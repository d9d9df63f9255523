import { console } from './global_console.ts';

export default console;
