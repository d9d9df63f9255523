// The deprecated `constants` module: several modules' constants in one object.
import { loadBuiltin } from '../../engine/builtins.ts';
import { dlopen, errno, priority, signals } from './constants.ts';

const constantsOf = (name: string) => (loadBuiltin(name) as { constants: object }).constants;

export default Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...constantsOf('fs'),
  ...constantsOf('crypto'),
});
