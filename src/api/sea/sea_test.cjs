const assert = require('node:assert/strict');
const sea = require('node:sea');
const { test } = require('../../../tests/harness.cjs');

test('a program is not a single executable, and has no assets', () => {
  assert.equal(sea.isSea(), false);
  assert.throws(() => sea.getAsset('a'), { code: 'ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION' });
});
