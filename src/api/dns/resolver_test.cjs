// Every resolver here is pointed at the test's own server before it asks anything.
const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { test } = require('../../../tests/harness.cjs');

const counted = (text) => [text.length, ...Buffer.from(text)];
const name = (text) => [...text.split('.').flatMap(counted), 0];
const dataByType = {
  1: [192, 0, 2, 7],
  2: name('ns.test'),
  6: [...name('ns.test'), ...name('admin.test'), ...[1, 2, 3, 4, 5].flatMap((value) => [0, 0, 0, value])],
  12: name('host.test'),
  15: [0, 5, ...name('mail.test')],
  16: [...counted('a\0'), ...counted('b')],
  28: [...Array(15).fill(0), 1],
  33: [0, 1, 0, 2, 0, 3, ...name('service.test')],
  257: [0, ...counted('issue'), ...Buffer.from('ca.test')],
};

/** The first label chooses how the server behaves. */
function answerTo(query) {
  const questionEnd = query.indexOf(0, 12) + 5;
  const label = query.toString('latin1', 13, 13 + query[12]);
  const asked = query.readUInt16BE(questionEnd - 4);
  const failure = { missing: 3, refused: 5 }[label] ?? 0;
  const types = failure !== 0 || label === 'empty' ? [] : asked === 255 ? [1, 15] : [asked];
  const records = types.flatMap((type) => {
    const data = dataByType[type];
    return [0xc0, 12, type >> 8, type & 255, 0, 1, 0, 0, 0, 60, 0, data.length, ...data];
  });
  const header = [query[0], query[1], 0x81, 0x80 | failure, 0, 1, 0, types.length, 0, 0, 0, 0];
  return label === 'silent' ? undefined : Buffer.from([...header, ...query.subarray(12, questionEnd), ...records]);
}

async function withResolver(options, use) {
  const server = dgram.createSocket('udp4').on('message', (query, { port, address }) => {
    const answer = answerTo(query);
    if (answer !== undefined) server.send(answer, port, address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const servers = [`127.0.0.1:${server.address().port}`];
  const resolver = new dns.promises.Resolver(options);
  resolver.setServers(servers);
  await use(resolver, servers).finally(() => server.close());
}

test('each kind of record has its shape', () =>
  withResolver({}, async (resolver) => {
    const mail = { exchange: 'mail.test', priority: 5, type: 'MX' };
    const expected = {
      A: ['192.0.2.7'],
      AAAA: ['::1'],
      NS: ['ns.test'],
      MX: [mail],
      TXT: [['a\0', 'b']],
      SRV: [{ name: 'service.test', port: 3, priority: 1, weight: 2, type: 'SRV' }],
      CAA: [{ critical: 0, type: 'CAA', issue: 'ca.test' }],
      ANY: [{ address: '192.0.2.7', ttl: 60, type: 'A' }, mail],
    };
    for (const [type, result] of Object.entries(expected))
      assert.deepEqual(await resolver.resolve('a.test', type), result);
    assert.deepEqual(await resolver.resolve6('é.test', { ttl: true }), [{ address: '::1', ttl: 60 }]);
    assert.equal((await resolver.resolveSoa('a.test')).minttl, 5);
    assert.deepEqual(await resolver.reverse('192.0.2.7'), ['host.test']);
  }));

test('failures have their codes', () =>
  withResolver({}, async (resolver) => {
    const codes = {
      'missing.test': 'ENOTFOUND',
      'empty.test': 'ENODATA',
      'refused.test': 'EREFUSED',
      'a..b': 'EBADNAME',
    };
    for (const [hostname, code] of Object.entries(codes)) {
      await assert.rejects(resolver.resolveMx(hostname), { code, hostname, syscall: 'queryMx' });
    }
  }));

test('a server that has gone refuses', async () => {
  let orphan;
  await withResolver({}, async (resolver) => {
    orphan = resolver;
  });
  await assert.rejects(orphan.resolve4('a.test'), { code: 'ECONNREFUSED' });
});

test('a query times out, or can be cancelled', () =>
  withResolver({ timeout: 1, tries: 1 }, async (resolver, servers) => {
    await assert.rejects(resolver.resolve4('silent.test'), { code: 'ETIMEOUT' });
    const pending = resolver.resolve4('silent.test');
    assert.throws(() => resolver.setServers(servers), { code: 'ERR_DNS_SET_SERVERS_FAILED' });
    resolver.cancel();
    await assert.rejects(pending, { code: 'ECANCELLED' });
  }));

test("the module's own functions follow setServers", () =>
  withResolver({}, async (_resolver, servers) => {
    dns.setServers(servers);
    assert.deepEqual([dns.getServers(), dns.promises.getServers()], [servers, servers]);
    assert.deepEqual(await promisify(dns.resolve)('a.test'), ['192.0.2.7']);
    assert.equal(
      (await Promise.all(Array.from({ length: 50 }, (_, i) => dns.promises.resolve4(`${i}.test`)))).length,
      50,
    );
  }));

test('a bad list of servers changes nothing', () => {
  const resolver = new dns.Resolver();
  resolver.setServers(['127.0.0.1:53', '[::1]:5353', '::1']);
  assert.throws(() => resolver.setServers(['127.0.0.2', 'name']), { code: 'ERR_INVALID_IP_ADDRESS' });
  assert.deepEqual(resolver.getServers(), ['127.0.0.1', '[::1]:5353', '::1']);
});
