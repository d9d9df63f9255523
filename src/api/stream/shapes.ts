// V8 takes a field to be constant until its second store, and forgets a shape that no object has. Either throws away the
// optimised code of every stream, as when the first one ends, so a specimen goes through both before there is any.

const specimens: object[] = [];

/** Private fields are for the caller to store again. */
export function keepShapeOf<T extends object>(specimen: T): T {
  specimens.push(specimen);
  return Object.assign(specimen, { ...specimen });
}
