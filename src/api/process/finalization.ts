// process.finalization: callbacks for the end of the process that do not keep their objects alive.
import { codedError } from '../../engine/errors.ts';
import { validateFunction } from '../../engine/validate.ts';
import { warnExperimental } from '../../engine/warnings.ts';
import { process } from './process_object.ts';

type ExitEvent = 'exit' | 'beforeExit';
type Finalizer = (target: object, event: ExitEvent) => void;
type Entry = { target: WeakRef<object>; event: ExitEvent; finalize: Finalizer };

const entries = new Set<Entry>();
const collected = new FinalizationRegistry<Entry>((entry) => entries.delete(entry));

for (const event of ['exit', 'beforeExit'] as const) {
  process.on(event, () => {
    for (const entry of [...entries].filter((each) => each.event === event)) {
      entries.delete(entry);
      const target = entry.target.deref();
      if (target !== undefined) entry.finalize(target, event);
    }
  });
}

function add(method: string, event: ExitEvent, target: object, finalize: Finalizer): void {
  warnExperimental(`process.finalization.${method}`);
  if (Object(target) !== target)
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "obj" argument must be of type object');
  validateFunction(finalize, 'callback');
  const entry = { target: new WeakRef(target), event, finalize };
  entries.add(entry);
  collected.register(target, entry);
}

export const finalization = {
  register: (target: object, finalize: Finalizer) => add('register', 'exit', target, finalize),
  registerBeforeExit: (target: object, finalize: Finalizer) =>
    add('registerBeforeExit', 'beforeExit', target, finalize),
  unregister(target: object): void {
    for (const entry of entries) if (entry.target.deref() === target) entries.delete(entry);
  },
};
