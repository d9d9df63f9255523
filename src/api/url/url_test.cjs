const assert = require('node:assert');
const url = require('node:url');
const { test, seededRandom } = require('../../../tests/harness.cjs');

process.noDeprecation = true;

test('a legacy Url keeps the fields that a second parse does not set', () => {
  const fields = Object.assign(new (require('node:url').Url)(), { port: '9', hash: '#h' });
  assert.equal(fields.parse('http://a/b').href, 'http://a:9/b#h');
});

test('each getter gives its part', () => {
  const parsed = new URL('../é?q=1#f', 'https://u:p@Bücher.test:8443/a/b/');
  const { origin, username, password, host, port, pathname, search, hash } = parsed;
  assert.deepStrictEqual(
    [origin, username, password, host, port, pathname, search, hash],
    ['https://xn--bcher-kva.test:8443', 'u', 'p', 'xn--bcher-kva.test:8443', '8443', '/a/%C3%A9', '?q=1', '#f'],
  );
});

test('a bad base is not confused with the one before', () => {
  assert.strictEqual(new URL('a', 'http://h/').href, 'http://h/a');
  assert.throws(() => new URL('a', 'bad'), { code: 'ERR_INVALID_URL', input: 'a', base: 'bad' });
  assert.strictEqual(URL.parse('a', ''), null);
  assert.strictEqual(URL.canParse('a', 'http://h/'), true);
});

test('setters on two URLs may alternate', () => {
  const [first, second] = [new URL('http://a/'), new URL('ws://b/')];
  first.port = '1';
  second.pathname = 'x y';
  first.hash = 'h';
  assert.deepStrictEqual([first.href, second.href], ['http://a:1/#h', 'ws://b/x%20y']);
});

test('searchParams and the URL follow each other', () => {
  const parsed = new URL('http://h/?%61=1+2&b#f');
  const params = parsed.searchParams;
  assert.strictEqual(params.get('a'), '1 2');
  params.append('c', '&');
  parsed.pathname = '/p';
  assert.strictEqual(parsed.href, 'http://h/p?a=1+2&b=&c=%26#f');
  parsed.search = 'z=9';
  assert.deepStrictEqual([...params], [['z', '9']]);
});

test('form encoding and file URLs round-trip', () => {
  const random = seededRandom(2);
  const characters = [...'ab=&+% ?#\\\té😀'];
  const someText = () => Array.from({ length: 6 }, () => characters[Math.floor(random() * characters.length)]).join('');
  for (let round = 0; round < 500; round++) {
    const [name, value] = [someText(), someText()];
    const query = new URLSearchParams([[name, value]]);
    assert.deepStrictEqual([...new URLSearchParams(`${query}`)], [[name, value]]);
    assert.strictEqual(new URL(`http://h/?${query}`).searchParams.get(name), value);
    assert.strictEqual(url.fileURLToPath(url.pathToFileURL(`/${name}/${value}`)), `/${name}/${value}`);
  }
  assert.throws(() => url.fileURLToPath('file:///a%2Fb'), { code: 'ERR_INVALID_FILE_URL_PATH' });
});

test('the legacy API', () => {
  const parsed = url.parse('HTTP://u%40@Host:81/a b?x=1&x=2#f', true);
  assert.deepStrictEqual([parsed.auth, parsed.host, parsed.path], ['u@', 'host:81', '/a%20b?x=1&x=2']);
  assert.deepStrictEqual(parsed.query.x, ['1', '2']);
  assert.strictEqual(url.format({ protocol: 'http', hostname: '::1', query: { a: 'b c' } }), 'http://[::1]?a=b%20c');
  assert.strictEqual(url.resolve('http://u@h/a/b?q', '../../c/.'), 'http://u@h/c/');
  assert.strictEqual(url.resolve('db://u:secret@a/x', 'db://b/y'), 'db://b/y');
  assert.strictEqual(url.resolve('a/b', '../../c'), '../c');
  assert.throws(() => url.parse('http://a\uff20b/'), { code: 'ERR_INVALID_URL' });
});

test('domains', () => {
  assert.strictEqual(url.domainToASCII('Ñ.test'), 'xn--ida.test');
  assert.strictEqual(url.domainToUnicode('xn--ida.test'), 'ñ.test');
  assert.deepStrictEqual(['a', 'a b'].map(url.domainToASCII), ['a', '']);
});

test('URLPattern', () => {
  const pattern = new URLPattern('http{s}?://*.shop.test/items/:id(\\d+)/:rest*');
  const found = pattern.exec('https://eu.shop.test/items/42/a/b?q');
  assert.deepStrictEqual({ ...found.pathname.groups }, { id: '42', rest: 'a/b' });
  assert.strictEqual(pattern.test('https://eu.shop.test/items/x'), false);
  assert.throws(() => new URLPattern({ pathname: '/:a/:a' }), { code: 'ERR_INVALID_URL_PATTERN' });
  assert.strictEqual(new URLPattern({ pathname: '/x:a+.js' }).test({ pathname: `/x${'a'.repeat(200)}` }), false);
});

test('a legacy Url that is parsed into again forgets its query, if queries are parsed', () => {
  const url = new (require('node:url').Url)();
  url.parse('/x?a=1', true);
  assert.strictEqual(url.parse('/y', true).path, '/y');
});

test('the constructor throws an error that prints without its code, unlike the setter and the legacy parser', () => {
  const printsAs = (text) => (error) => error.code === 'ERR_INVALID_URL' && String(error) === text;
  assert.throws(() => new URL('nope'), printsAs('TypeError: Invalid URL'));
  const coded = printsAs('TypeError [ERR_INVALID_URL]: Invalid URL');
  assert.throws(() => Object.assign(new URL('a:b'), { href: 'nope' }), coded);
  assert.throws(() => url.parse('http://\u2100/'), coded);
});

test('sorting search parameters keeps the order of equal names', () => {
  const random = seededRandom(3);
  for (let size = 0; size < 70; size++) {
    const pairs = Array.from({ length: size }, (_, i) => [
      ['', 'a', 'ab', 'B', 'é', '🙂', 'ﬁ'][Math.floor(random() * 7)],
      `${i}`,
    ]);
    const params = new URLSearchParams(pairs);
    params.sort();
    assert.deepStrictEqual(
      [...params],
      pairs.toSorted(([a], [b]) => (a < b ? -1 : Number(a > b))),
    );
  }
});
