// The packaged tree must work wherever it is put, with nothing of the checkout or the toolchain.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test, scratchDir } = require('./harness.cjs');

const dir = scratchDir({
  'https.cjs': `
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => require('fs').readFileSync(name));
    const server = require('https').createServer({ key, cert }, (_, response) => response.end(require('zlib').gzipSync('secure')));
    server.listen(0, '127.0.0.1', () => {
      require('https').get({ host: '127.0.0.1', port: server.address().port, ca: cert, agent: false }, (response) => {
        response.pipe(require('zlib').createGunzip()).pipe(process.stdout);
        server.close();
      });
    });`,
});
const run = (program, args, options) =>
  execFileSync(program, args, { cwd: dir, encoding: 'utf8', stdio: 'pipe', ...options });

run('node', [path.join(__dirname, '../tools/package.mts'), path.dirname(process.execPath), `${dir}/first place`]);
const tree = `${dir}/moved é`;
fs.renameSync(`${dir}/first place`, tree);
const rondo = (...args) => run(`${tree}/bin/rondo`, args, { env: {} });

test('an example runs with an empty environment', () => {
  assert.match(rondo(`${tree}/share/doc/rondo/examples/event-loop.js`), /^1\. [\s\S]*\n9\. /);
});

test('an HTTPS request works', () => {
  const request =
    'req -x509 -newkey ed25519 -noenc -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  run('openssl', request.split(' '));
  assert.equal(rondo('https.cjs'), 'secure');
});

test("every library comes from the tree or the system's C library, even those loaded late", () => {
  const program =
    'zlib.gzipSync("a"); zlib.createGzip(); perf_hooks.createHistogram(); new (require("node:sqlite").Database)(""); process.report.getReport().sharedObjects.join("\\n")';
  const outside = rondo('-p', program)
    .trim()
    .split('\n')
    .filter((library) => !library.startsWith(tree));
  assert.deepEqual(
    outside.filter((library) => !/(^linux-vdso|\/ld-linux|\/lib(c|m|dl|rt|pthread)\.so)/.test(library)),
    [],
  );
});

test('through a link named node it answers as Node, and runs #!/usr/bin/env node scripts', () => {
  fs.symlinkSync(`${tree}/bin/rondo`, `${dir}/node`);
  fs.writeFileSync(`${dir}/tool`, '#!/usr/bin/env node\nconsole.log(process.versions.rondo)', { mode: 0o755 });
  assert.equal(run(`${dir}/node`, ['--version']), `${process.version}\n`);
  assert.equal(run(`${dir}/tool`, [], { env: { PATH: dir } }), `${process.versions.rondo}\n`);
});

test('it has licences, a manual page and completion', () => {
  assert.match(fs.readFileSync(`${tree}/share/doc/rondo/licences/INDEX`, 'utf8'), /^nodejs: [\s\S]*^openssl: /m);
  assert.match(fs.readFileSync(`${tree}/share/man/man1/rondo.1`, 'utf8'), /\\-\\-stalls/);
  const complete = `. "$0"; _rondo rondo --why; echo "\${COMPREPLY[@]}"`;
  assert.equal(run('bash', ['-c', complete, `${tree}/share/bash-completion/completions/rondo`]), '--why-alive\n');
});
