// The variables of a .env file. The parser is in dotenv.cc.
import { envEntries } from './dotenv_binding.js';

export function parseEnv(content: string): Record<string, string> {
  const variables: Record<string, string> = Object.create(null);
  for (const [name, value] of envEntries(content)) variables[name] = value;
  return variables;
}
