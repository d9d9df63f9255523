const assert = require('node:assert');
const { BlockList, SocketAddress, isIP } = require('node:net');
const { test } = require('../../../tests/harness.cjs');

test('isIP takes only the strict forms', () => {
  const versions = { '10.0.0.1': 4, '::1': 6, 'fe80::1%lo': 6, '::ffff:10.0.0.1': 6 };
  for (const [address, version] of Object.entries(versions)) assert.strictEqual(isIP(address), version, address);
  for (const address of ['010.0.0.1', '10.1', '10.0.0.1%lo', '::1%', ':::', '10.0.0.1\0', '', null]) {
    assert.strictEqual(isIP(address), 0, address);
  }
});

test('rules include their ends, in either spelling of an IPv4 address', () => {
  const list = new BlockList();
  list.addSubnet('10.1.2.3', 16);
  list.addRange('fc00::5', 'fc00::9', 'ipv6');
  assert.deepStrictEqual(
    ['10.0.255.255', '10.1.0.0', '10.1.255.255', '10.2.0.0'].map((address) => list.check(address)),
    [false, true, true, false],
  );
  assert.deepStrictEqual(
    ['fc00::4', 'fc00::5', 'fc00::9', 'fc00::a', '::ffff:a01:1'].map((address) => list.check(address, 'ipv6')),
    [false, true, true, false, true],
  );
});

test('rules survive JSON and cloning', () => {
  const list = new BlockList();
  list.addAddress(new SocketAddress({ address: '0:0::1', family: 'ipv6' }));
  list.addCIDR('192.168.0.0/24');
  const copy = new BlockList();
  copy.fromJSON(JSON.stringify(list));
  for (const { rules } of [copy, structuredClone(list)]) {
    assert.deepStrictEqual(rules, ['Address: IPv6 ::1', 'Subnet: IPv4 192.168.0.0/24']);
  }
});
