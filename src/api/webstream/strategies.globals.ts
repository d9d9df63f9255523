export { ByteLengthQueuingStrategy, CountQueuingStrategy } from './strategies.ts';
