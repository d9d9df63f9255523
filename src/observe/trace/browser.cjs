// For the page's test: headless Chromium, driven through its DevTools pipe.
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { pathToFileURL } = require('node:url');
const { scratchDir } = require('../../../tests/harness.cjs');

const hasChromium = () => spawnSync('chromium', ['--version']).status === 0;

/** Calls `use` with a page that shows the file, and closes the browser afterwards. */
async function withPage(file, use) {
  const flags = '--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking'.split(' ');
  flags.push(
    '--disable-component-update',
    '--disable-sync',
    '--remote-debugging-pipe',
    `--user-data-dir=${scratchDir()}`,
  );
  if (process.getuid() === 0) flags.push('--no-sandbox');
  const browser = spawn('chromium', [...flags, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const closed = once(browser, 'close');
  const awaited = new Map();
  const errors = [];
  let unread = '';
  let lastId = 0;
  let sessionId;
  browser.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop();
    for (const { id, method, params, result, error } of messages.map((message) => JSON.parse(message))) {
      if (method === 'Runtime.exceptionThrown') errors.push(params.exceptionDetails.exception.description);
      awaited.get(id ?? method)?.(error ? Promise.reject(new Error(error.message)) : result);
    }
  });
  const reply = (key) => new Promise((resolve) => awaited.set(key, resolve));
  function send(method, params) {
    browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return reply(lastId);
  }
  async function evaluate(expression) {
    const { result } = await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (result.subtype === 'error') throw new Error(result.description);
    return result.value;
  }

  try {
    const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
    ({ sessionId } = await send('Target.attachToTarget', { targetId, flatten: true }));
    await Promise.all([send('Page.enable'), send('Runtime.enable')]);
    await send('Emulation.setDeviceMetricsOverride', { width: 1400, height: 860, deviceScaleFactor: 1, mobile: false });
    await Promise.all([reply('Page.loadEventFired'), send('Page.navigate', { url: pathToFileURL(file).href })]);
    const drawn = () => evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    await drawn();
    await use({ send, evaluate, drawn, errors });
  } finally {
    sessionId = undefined;
    send('Browser.close');
    await closed;
  }
}

module.exports = { hasChromium, withPage };
