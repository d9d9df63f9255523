const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const os = require('node:os');
const { test } = require('../../../tests/harness.cjs');

const ask = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

test("it agrees with the system's own tools", () => {
  assert.equal(`${os.type} ${os.hostname()} ${os.release()} ${os.machine()}`, ask('uname', '-snrm'));
  assert.equal(os.userInfo().username, ask('id', '-un'));
  assert.equal(String(os.getPriority()), ask('nice'));
});

test('loopback is described in full', () => {
  const { address, netmask, family, internal, cidr } = os.networkInterfaces().lo[0];
  assert.deepEqual([address, netmask, family, internal, cidr], ['127.0.0.1', '255.0.0.0', 'IPv4', true, '127.0.0.1/8']);
});

test('tmpdir follows the environment', () => {
  process.env.TMPDIR = '/some/where/';
  assert.equal(os.tmpdir(), '/some/where');
});

test("the system's errors are wrapped", () => {
  assert.throws(() => os.getPriority(-1), {
    name: 'SystemError',
    code: 'ERR_SYSTEM_ERROR',
    syscall: 'uv_os_getpriority',
  });
});
