export { default } from './inspector.public.ts';
