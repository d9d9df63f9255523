export { FormData } from './form_data.ts';
