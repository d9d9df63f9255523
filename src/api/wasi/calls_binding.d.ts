// Its exports are WASI's calls, all of one type: see `SystemCall` in wasi.public.ts.
export {};
