// rondo links libnode for V8's public API and nothing else.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test, scratchDir } = require('./harness.cjs');

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });

function symbols(file, which) {
  const names = run('nm', '--dynamic', which, '--format=just-symbols', '--without-symbol-versions', file);
  return new Set(names.split('\n').filter(Boolean));
}

// V8's inline code calls a few functions of v8::internal, which its public headers declare.
const declaredByHeaders =
  /^v8::internal::(IsolateFromNeverReadOnlySpaceObject|Internals::|ShouldThrowOnError|VerifyHandle)/;

function isPublicV8(name) {
  const plain = name.replace(/^vtable for /, '');
  return plain.startsWith('v8::internal::') ? declaredByHeaders.test(plain) : /^(v8|cppgc)::/.test(plain);
}

/** What the loader would bind to libnode, which is whatever no library ahead of it defines. */
function foreignImports(executable) {
  const libraries = [...run('ldd', executable).matchAll(/=> (.+) \(0x/g)].map(([, path]) => path);
  const position = libraries.findIndex((path) => /libnode\.so[.\d]*$/.test(path));
  assert.ok(position >= 0, 'it links libnode');
  let imports = symbols(executable, '--undefined-only');
  for (const earlier of libraries.slice(0, position)) imports = imports.difference(symbols(earlier, '--defined-only'));
  const fromLibnode = [...imports.intersection(symbols(libraries[position], '--defined-only'))];
  assert.ok(fromLibnode.length > 0, 'it imports something from libnode');
  return run('c++filt', ...fromLibnode)
    .trimEnd()
    .split('\n')
    .filter((name) => !isPublicV8(name));
}

test('rondo imports only V8 from libnode', () => {
  assert.deepEqual(foreignImports(process.execPath), []);
});

test('the check finds a program that imports more', () => {
  const dir = scratchDir({
    'violation.cc': `
      namespace v8 { struct V8 { static const char* GetVersion(); }; }
      extern "C" int napi_get_version(void*, unsigned*);
      int main() { return *v8::V8::GetVersion() + napi_get_version(nullptr, nullptr); }`,
  });
  run('g++', `${dir}/violation.cc`, process.env.V8_LIBRARY, '-Wl,--allow-shlib-undefined', '-o', `${dir}/violation`);
  assert.deepEqual(foreignImports(`${dir}/violation`), ['napi_get_version']);
});
