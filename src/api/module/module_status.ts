// The numbers of v8::Module::Status. A module that waits at a top-level await counts as evaluated.

export const UNINSTANTIATED = 0;
export const INSTANTIATED = 2;
export const EVALUATING = 3;
export const EVALUATED = 4;
export const ERRORED = 5;
