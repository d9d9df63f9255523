// What V8 adds to the language.

interface ErrorConstructor {
  stackTraceLimit: number;
  // biome-ignore lint/complexity/noBannedTypes: any function or class marks where the stack starts
  captureStackTrace(target: object, above?: Function): void;
}
