export { DOMException, QuotaExceededError } from './dom_exception.ts';
