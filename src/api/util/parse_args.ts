// util.parseArgs. The configuration is read by own properties only, so a polluted prototype cannot steer it.
import { codedError, invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { validateArray, validateBoolean, validateObject, validateString } from '../../engine/validate.ts';
import { process } from '../process/process.ts';
import { type OptionToken, type Token, tokenize } from './arg_tokens.ts';

interface Option {
  type: 'string' | 'boolean';
  short: string | undefined;
  multiple: boolean;
  fallback: unknown;
}

interface Parsed {
  values: Record<string, unknown>;
  positionals: string[];
  tokens?: Token[];
}

const negation = 'no-';

function own(object: object, key: string): unknown {
  return Object.hasOwn(object, key) ? Reflect.get(object, key) : undefined;
}

function ownFlag(config: object, key: string, fallback: boolean): boolean {
  const flag = own(config, key) ?? fallback;
  validateBoolean(flag, key);
  return flag;
}

function readOption(config: unknown, path: string): Option {
  validateObject(config, path);
  const type = own(config, 'type');
  if (type !== 'string' && type !== 'boolean') throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  const short = own(config, 'short');
  if (Object.hasOwn(config, 'short')) {
    validateString(short, `${path}.short`);
    if (short.length !== 1) throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  const multiple = Object.hasOwn(config, 'multiple') && own(config, 'multiple');
  validateBoolean(multiple, `${path}.multiple`);
  const fallback = own(config, 'default');
  const validateOne: (value: unknown, name: string) => void = type === 'string' ? validateString : validateBoolean;
  if (fallback !== undefined && multiple) {
    validateArray(fallback, `${path}.default`);
    for (const [i, item] of fallback.entries()) validateOne(item, `${path}.default[${i}]`);
  } else if (fallback !== undefined) {
    validateOne(fallback, `${path}.default`);
  }
  return { type, short: short as string | undefined, multiple, fallback };
}

/** With --eval there is no script name to skip. */
function programArguments(): string[] {
  return process.argv.slice(process.execArgv.some((arg) => /^(-e|-p|-pe|--(eval|print)(=.*)?)$/s.test(arg)) ? 1 : 2);
}

function unknownOption({ rawName }: OptionToken, allowPositionals: boolean): Error {
  const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
  return codedError(
    TypeError,
    'ERR_PARSE_ARGS_UNKNOWN_OPTION',
    `Unknown option '${rawName}'${allowPositionals ? hint : ''}`,
  );
}

function findValueProblem({ name, rawName, value, inlineValue }: OptionToken, option: Option): string | undefined {
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'boolean')
    return value === undefined ? undefined : `Option '${spellings}' does not take an argument`;
  if (typeof value !== 'string') return `Option '${spellings} <value>' argument missing`;
  if (inlineValue || value.length < 2 || value[0] !== '-') return undefined;
  const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
  return [
    `Option '${rawName}' argument is ambiguous.`,
    `Did you forget to specify the option argument for '${rawName}'?`,
    `To specify an option argument starting with a dash use ${example}.`,
  ].join('\n');
}

export function parseArgs(config: object = {}): Parsed {
  const args = own(config, 'args') ?? programArguments();
  validateArray(args, 'args');
  const strict = ownFlag(config, 'strict', true);
  const allowPositionals = ownFlag(config, 'allowPositionals', !strict);
  const returnTokens = ownFlag(config, 'tokens', false);
  const allowNegative = ownFlag(config, 'allowNegative', false);
  const declared = own(config, 'options') ?? {};
  validateObject(declared, 'options');
  const options = new Map(
    Object.entries(declared).map(([name, option]) => [name, readOption(option, `options.${name}`)]),
  );

  const tokens = tokenize(args as string[], {
    longNameOf: (letter) => [...options].find(([, option]) => option.short === letter)?.[0] ?? letter,
    takesValue: (name) => options.get(name)?.type === 'string',
  });
  const parsed: Parsed = { values: Object.create(null), positionals: [] };
  if (returnTokens) parsed.tokens = tokens;

  function check(token: OptionToken): void {
    let { name } = token;
    if (allowNegative && !options.has(name) && name.startsWith(negation)) {
      if (options.get(name.slice(negation.length))?.type === 'boolean') name = name.slice(negation.length);
    }
    const option = options.get(name);
    if (option === undefined) throw unknownOption(token, allowPositionals);
    const problem = findValueProblem({ ...token, name }, option);
    if (problem !== undefined) throw codedError(TypeError, 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE', problem);
  }

  function store(token: OptionToken): void {
    const negated = allowNegative && token.value === undefined && token.name.startsWith(negation);
    if (negated) token.name = token.name.slice(negation.length);
    const { name } = token;
    const value = token.value ?? !negated;
    if (name === '__proto__') return;
    if (options.get(name)?.multiple) ((parsed.values[name] ??= []) as unknown[]).push(value);
    else parsed.values[name] = value;
  }

  for (const token of tokens) {
    if (token.kind === 'option') {
      if (strict) check(token);
      store(token);
    } else if (token.kind === 'positional') {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw codedError(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', message);
      }
      parsed.positionals.push(token.value);
    }
  }
  for (const [name, { fallback }] of options) {
    if (fallback !== undefined && name !== '__proto__') parsed.values[name] ??= fallback;
  }
  return parsed;
}
