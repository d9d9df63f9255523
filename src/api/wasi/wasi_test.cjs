// Most tests play the guest: they lay out its memory, and make its calls.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { WASI } = require('node:wasi');
const { test, scratchDir, runScript, seededRandom } = require('../../../tests/harness.cjs');

const Errno = { badFd: 8, exists: 20, invalid: 28, loop: 32, missing: 44, overflow: 61, denied: 63, notCapable: 76 };
const [folder, out, follow, create] = [3, 8, 1, 1];
const everyRight = 0xfffffffn;
const readOnly = everyRight & ~0x400141n;

function guest(options = {}) {
  const dir = scratchDir({ secret: 'outside', 'box/file': 'inside', 'box/sub/deep': '' });
  const memory = new WebAssembly.Memory({ initial: 1 });
  const wasi = new WASI({ version: 'preview1', preopens: { '/é': `${dir}/box` }, ...options });
  wasi.initialize({ exports: { memory } });
  const bytes = () => Buffer.from(memory.buffer);
  let free = 8192;
  /** Returns the pointer and the size. */
  function put(text) {
    const size = bytes().write(text, (free = free > 60_000 ? 8192 : free));
    return [(free += size) - size, size];
  }
  const parts = (...texts) => [vectors(texts.map(put)), texts.length];
  function vectors(list) {
    for (const [i, word] of list.flat().entries()) bytes().writeUInt32LE(word, 128 + 4 * i);
    return 128;
  }
  const calls = wasi.wasiImport;
  const word = () => bytes().readUInt32LE(out);
  function open(path, how = 0, rights = everyRight, at = folder) {
    const errno = calls.path_open(at, follow, ...put(path), how, rights, rights, 0, out);
    return errno === 0 ? word() : -errno;
  }
  return { dir, memory, calls, bytes, put, parts, vectors, word, open };
}

test('a module prints, and exits with its code', () => {
  function program() {
    const name = (text) => [text.length, ...Buffer.from(text)];
    const section = (id, ...items) => [id, items.flat().length + 1, items.length, ...items.flat()];
    const from = name('wasi_snapshot_preview1');
    // fd_write(1, 0, 1, 16); proc_exit(7); unreachable
    const body = [0, 0x41, 1, 0x41, 0, 0x41, 1, 0x41, 16, 0x10, 0, 0x1a, 0x41, 7, 0x10, 1, 0, 0x0b];
    const binary = [
      ...Buffer.from('\0asm\x01\0\0\0'),
      ...section(1, [0x60, 4, 0x7f, 0x7f, 0x7f, 0x7f, 1, 0x7f], [0x60, 1, 0x7f, 0], [0x60, 0, 0]),
      ...section(2, [...from, ...name('fd_write'), 0, 0], [...from, ...name('proc_exit'), 0, 1]),
      ...section(3, [2]),
      ...section(5, [0, 1]),
      ...section(7, [...name('memory'), 2, 0], [...name('_start'), 0, 2]),
      ...section(10, [body.length, ...body]),
      ...section(11, [0, 0x41, 0, 0x0b, ...name('\x08\0\0\0\x03\0\0\0hi\n')]),
    ];
    for (const returnOnExit of [true, false]) {
      const wasi = new (require('node:wasi').WASI)({ version: 'preview1', returnOnExit });
      console.log(
        wasi.start(new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(binary)), wasi.getImportObject())),
      );
    }
  }
  const { stdout, status } = runScript(program);
  assert.deepEqual([stdout, status], ['hi\n7\nhi\n', 7]);
});

test('wrong options and instances are refused', () => {
  const version = 'preview1';
  assert.throws(() => new WASI({ version: 'other' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new WASI({ version, preopens: { a: __filename } }), { code: 'UVWASI_ENOTDIR', errno: 54 });
  const wasi = new WASI({ version });
  assert.throws(() => wasi.wasiImport.sched_yield(), { code: 'ERR_WASI_NOT_STARTED' });
  assert.throws(() => wasi.start({ exports: { memory: {} } }), { code: 'ERR_INVALID_ARG_TYPE' });
  wasi.finalizeBindings({ exports: {} }, { memory: new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }) });
  assert.throws(() => wasi.initialize({ exports: {} }), { code: 'ERR_WASI_ALREADY_STARTED' });
  assert.deepEqual([wasi.wasiImport.random_get(0, 9), wasi.wasiImport.random_get('0', 9)], [0, Errno.invalid]);
});

test('a guest gets its arguments, variables, folders and clock', () => {
  const { calls, bytes, word, memory } = guest({ args: ['é', 2], env: { A: 1, B: undefined } });
  assert.deepEqual([calls.args_sizes_get(0, out), bytes()[0], word()], [0, 2, 5]);
  assert.deepEqual([calls.args_get(4, 100), word(), bytes().toString('utf8', 100, 105)], [0, 103, 'é\x002\0']);
  assert.deepEqual([calls.environ_get(4, 100), bytes().toString('utf8', 100, 104)], [0, 'A=1\0']);
  assert.deepEqual([calls.fd_prestat_get(folder, 4), word(), calls.fd_prestat_get(4, 4)], [0, 3, Errno.badFd]);
  assert.deepEqual([calls.fd_prestat_dir_name(folder, 0, 3), bytes().toString('utf8', 0, 3)], [0, '/é']);
  assert.equal(calls.clock_time_get(0, 0n, 65_530), Errno.overflow);
  memory.grow(1);
  assert.equal(calls.clock_time_get(0, 0n, 65_530), 0);
  assert.ok(Math.abs(Number(bytes().readBigUInt64LE(65_530)) / 1e6 - Date.now()) < 60_000);
});

test('files are written, read, changed and removed', () => {
  const { dir, calls, bytes, put, parts, vectors, word, open } = guest();
  const succeeds = (...errnos) =>
    assert.deepEqual(
      errnos,
      errnos.map(() => 0),
    );
  const fd = open('sub/../new', create);
  succeeds(calls.fd_write(fd, ...parts('ab', 'cdef'), out), calls.fd_pwrite(fd, ...parts('X'), 1n, out));
  succeeds(
    calls.fd_seek(fd, -4n, 2, out),
    calls.fd_read(
      fd,
      vectors([
        [200, 1],
        [300, 9],
      ]),
      2,
      out,
    ),
  );
  assert.deepEqual([word(), bytes().toString('utf8', 300, 303)], [4, 'def']);
  succeeds(
    calls.fd_filestat_set_size(fd, 3n),
    calls.fd_fdstat_set_flags(fd, 1),
    calls.fd_write(fd, ...parts('!'), out),
  );
  succeeds(
    calls.path_create_directory(folder, ...put('made/')),
    calls.path_rename(folder, ...put('new'), folder, ...put('made/a')),
  );
  succeeds(
    calls.path_symlink(...put('made/a'), folder, ...put('link')),
    calls.path_link(folder, follow, ...put('link'), folder, ...put('hard')),
  );
  succeeds(calls.path_filestat_set_times(folder, follow, ...put('link'), 0n, 5_000_000_000n, 4));
  assert.deepEqual(
    [fs.readFileSync(`${dir}/box/hard`, 'utf8'), fs.statSync(`${dir}/box/hard`).mtimeMs],
    ['aXc!', 5000],
  );
  succeeds(
    calls.path_filestat_get(folder, 0, ...put('link'), 200),
    calls.path_readlink(folder, ...put('link'), 300, 99, out),
  );
  assert.deepEqual([bytes()[216], bytes().toString('utf8', 300, 300 + word())], [7, 'made/a']);
  succeeds(calls.path_unlink_file(folder, ...put('made/a')), calls.path_remove_directory(folder, ...put('made')));
  assert.deepEqual([open('link'), open('hard', 5)], [-Errno.missing, -Errno.exists]);
  const reader = open('file', 0, readOnly);
  succeeds(calls.fd_renumber(reader, fd));
  assert.deepEqual([calls.fd_write(fd, ...parts('a'), out), calls.fd_close(reader)], [Errno.notCapable, Errno.badFd]);
  assert.equal(calls.fd_fdstat_set_rights(fd, everyRight, 0n), Errno.notCapable);
});

test('a folder is listed through a buffer that cuts entries short', () => {
  const { dir, calls, bytes, word, open } = guest();
  for (let i = 0; i < 200; i++) fs.writeFileSync(`${dir}/box/sub/${'é'.repeat(i % 9)}${i}`, '');
  const fd = open('sub', 2, readOnly);
  const names = [];
  for (let cookie = 0n, filled = 100; filled === 100; filled = word()) {
    assert.equal(calls.fd_readdir(fd, 200, 100, cookie, out), 0);
    for (let at = 200, end; (end = at + 24 + bytes().readUInt32LE(at + 16)) <= 200 + word(); at = end) {
      names.push(bytes().toString('utf8', at + 24, end));
      cookie = bytes().readBigInt64LE(at);
    }
  }
  assert.deepEqual(names.sort(), fs.readdirSync(`${dir}/box/sub`).sort());
});

test('a poll reports what is ready, and otherwise waits for its clock', () => {
  const { calls, bytes, word, open } = guest();
  function poll(...subscriptions) {
    bytes().fill(0, 1000, 2000);
    for (const [i, [kind, subject, timeout = 0n]] of subscriptions.entries()) {
      for (const [offset, value] of [
        [0, i],
        [8, kind],
        [16, subject],
      ])
        bytes()[1000 + 48 * i + offset] = value;
      bytes().writeBigUInt64LE(timeout, 1024 + 48 * i);
    }
    assert.equal(calls.poll_oneoff(1000, 1500, subscriptions.length, out), 0);
    return Array.from({ length: word() }, (_, i) => [0, 8, 16].map((offset) => bytes()[1500 + 32 * i + offset]));
  }
  const start = performance.now();
  assert.deepEqual(poll([0, 1, 10n ** 12n], [0, 1, 5_000_000n]), [[1, 0, 0]]);
  assert.ok(performance.now() - start >= 5);
  assert.deepEqual(poll([0, 1, 10n ** 12n], [1, 99], [1, open('file')]), [
    [1, Errno.badFd, 0],
    [2, 0, 6],
  ]);
});

test('no path leads out of its folder', () => {
  const { dir, calls, put, open } = guest();
  for (const [name, target] of Object.entries({ up: '..', absolute: dir, 'sub/back': '../..' }))
    fs.symlinkSync(target, `${dir}/box/${name}`);
  fs.mkdirSync(`${dir}/empty`);
  const outside = () => ['', 'secret', 'empty'].map((name) => fs.statSync(`${dir}/${name}`, { bigint: true }).ctimeNs);
  const before = outside();
  const attempts = (path) => [
    -open(path, create | 8),
    calls.path_filestat_get(folder, follow, ...put(path), 200),
    calls.path_filestat_set_times(folder, follow, ...put(path), 0n, 0n, 5),
    calls.path_link(folder, follow, ...put(path), folder, ...put('taken')),
    calls.path_readlink(folder, ...put(path), 200, 99, out),
    calls.path_link(folder, 0, ...put('file'), folder, ...put(path)),
    calls.path_rename(folder, ...put(path), folder, ...put('taken')),
    calls.path_rename(folder, ...put('file'), folder, ...put(path)),
    calls.path_symlink(...put('file'), folder, ...put(path)),
    calls.path_create_directory(folder, ...put(path)),
    calls.path_remove_directory(folder, ...put(path)),
    calls.path_unlink_file(folder, ...put(path)),
  ];
  for (const way of ['..', 'sub/../..', 'up', 'absolute', 'sub/back', dir]) {
    for (const name of ['secret', 'new', 'empty', '.', '..']) {
      assert.deepEqual(new Set(attempts(`${way}/${name}`)), new Set([Errno.notCapable]), `${way}/${name}`);
    }
    assert.ok(
      attempts(`${way}/`).every((errno) => errno > 0),
      way,
    );
  }
  assert.equal(open('../file', 0, readOnly, open('sub', 2, readOnly)), -Errno.notCapable);
  assert.equal(calls.path_open(folder, 0, ...put('up'), 0, 2n, 0n, 0, out), Errno.loop);
  assert.equal(calls.path_symlink(...put(dir), folder, ...put('new')), Errno.denied);
  assert.deepEqual(outside(), before);
});

test('any numbers give an errno', () => {
  const nothing = fs.openSync(`${scratchDir()}/streams`, 'w+');
  const { calls, memory } = guest({ stdin: nothing, stdout: nothing, stderr: nothing });
  const random = seededRandom(5);
  const pick = (list) => list[Math.floor(random() * list.length)];
  // The parameters of each call, by size.
  const shapes = Object.entries({
    ii: 'args_get args_sizes_get clock_res_get fd_fdstat_get fd_fdstat_set_flags fd_filestat_get fd_tell random_get',
    iii: 'fd_prestat_dir_name path_create_directory path_unlink_file sock_accept',
    iiii: 'fd_read fd_write poll_oneoff',
    iiiIi: 'fd_pread fd_readdir',
    iiiii: 'path_filestat_get path_symlink sock_send',
    iiiiii: 'path_readlink path_rename sock_recv',
    iiiiiIIii: 'path_open',
  }).flatMap(([shape, names]) => names.split(' ').map((name) => [name, shape]));
  for (let i = 0; i < 20_000; i++) {
    const [name, shape] = pick(shapes);
    // Zeroes make a poll return at once.
    if (name === 'poll_oneoff') new Uint8Array(memory.buffer).fill(0);
    const values = [...shape].map((size) =>
      size === 'I' ? pick([0n, 2n, -1n]) : pick([0, 1, 3, 3, 9, 65_530, 65_536, 2 ** 31, -1]),
    );
    assert.ok(calls[name](...values) <= Errno.notCapable);
  }
});
