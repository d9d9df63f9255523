// Each layer uses only those before it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('./harness.cjs');

const layers = ['base', 'loop', 'engine', 'modules', 'api', 'observe', 'runtime', 'cli'];
const root = path.join(__dirname, '../src');
const layerOf = (file) => layers.indexOf(file.split('/')[0]);
const sources = fs
  .globSync('**/*.{h,cc,ts}', { cwd: root })
  .map((file) => [file, fs.readFileSync(`${root}/${file}`, 'utf8')]);

function dependencies(file, text) {
  if (!file.endsWith('.ts')) return [...text.matchAll(/^#include "(.+)"/gm)].map(([, header]) => header);
  return [...text.matchAll(/(?:from |import\(|^import )'(\..+?)'/gm)].map(([, to]) =>
    path.join(path.dirname(file), to),
  );
}

test('no file depends on a later layer', () => {
  assert.deepEqual(
    sources.map(([file]) => file).filter((file) => layerOf(file) < 0),
    [],
  );
  const upward = sources.flatMap(([file, text]) =>
    dependencies(file, text)
      .filter((to) => layerOf(to) > layerOf(file))
      .map((to) => `${file} -> ${to}`),
  );
  assert.deepEqual(upward, []);
});

test('base and loop know nothing of V8, and nothing includes Node', () => {
  const including = (header) => sources.filter(([, text]) => header.test(text)).map(([file]) => file);
  assert.deepEqual(
    including(/^#include <v8/m).filter((file) => layerOf(file) < layers.indexOf('engine')),
    [],
  );
  assert.deepEqual(including(/^#include [<"]node(_buffer|_object_wrap|_version)?\.h/m), []);
});
