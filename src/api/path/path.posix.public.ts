export { default } from './path.public.ts';
