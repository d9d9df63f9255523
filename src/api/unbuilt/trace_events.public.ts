import { unbuiltFunctions } from './unbuilt_module.ts';

/** No category can be enabled. */
export default { ...unbuiltFunctions('trace_events', 'createTracing'), getEnabledCategories: () => undefined };
