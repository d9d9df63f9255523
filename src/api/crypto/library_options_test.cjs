const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('../../../tests/harness.cjs');

const print = (code, ...options) => spawnSync(process.execPath, [...options, '-p', code], { encoding: 'utf8' });
const md4 = 'require("crypto").hash("md4", "")';
const emptyMd4 = '31d6cfe0d16ae931b73c59d7e0c089c0\n';

test('--openssl-legacy-provider adds the old algorithms to the others', () => {
  assert.equal(print(md4).status, 1);
  assert.equal(print(`require("crypto").hash("sha3-256", ""), ${md4}`, '--openssl-legacy-provider').stdout, emptyMd4);
});

test('--openssl-config reads the section for Node, or the shared one', () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'openssl-'));
  const file = path.join(folder, 'é x.cnf');
  const providers = '= init\n[init]\nproviders = list\n[list]\ndefault = on\nlegacy = on\n[on]\nactivate = 1\n';
  try {
    fs.writeFileSync(file, `nodejs_conf ${providers}`);
    assert.equal(print(md4, `--openssl-config=${file}`).stdout, emptyMd4);
    fs.writeFileSync(file, `openssl_conf ${providers}`);
    assert.equal(print(md4, `--openssl-config=${file}`).status, 1);
    assert.equal(print(md4, `--openssl-config=${file}`, '--openssl-shared-config').stdout, emptyMd4);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});

test('--secure-heap holds private keys, and takes only a power of two', () => {
  const code = `const c = require("crypto"), pair = c.generateKeyPairSync("ed25519");
    JSON.stringify({ ...c.secureHeapUsed(), type: pair.privateKey.type })`;
  const { total, used, min } = JSON.parse(print(code, '--secure-heap=65536', '--secure-heap-min=8').stdout);
  assert.deepEqual([total, used > 0, min], [65536, true, 8]);
  assert.equal(print('1', '--secure-heap=1000').status, 9);
});
