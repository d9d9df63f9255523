import { notBuilt } from '../../engine/errors.ts';

export async function fetch(): Promise<never> {
  throw notBuilt('fetch');
}
