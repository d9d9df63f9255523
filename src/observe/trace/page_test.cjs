const assert = require('node:assert/strict');
const { test } = require('../../../tests/harness.cjs');
const { program } = require('../marked_program.cjs');
const { hasChromium, withPage } = require('./browser.cjs');

const textOf = (page, selector) => page.evaluate(`document.querySelector('${selector}').textContent`);
const press = (page, key) => page.send('Input.dispatchKeyEvent', { type: 'keyDown', key });

async function overTimeline(page, y, events) {
  const top = await page.evaluate(`document.getElementById('timeline').getBoundingClientRect().top`);
  for (const event of events) await page.send('Input.dispatchMouseEvent', { x: 750, y: top + y, ...event });
}

const browserTest = hasChromium() ? test : (name) => console.error(`SKIPPED, as chromium is not on PATH: ${name}`);

browserTest('shows source, causes and queues, and keeps text as text', async () => {
  const markup = '</script><img src=x onerror=document.title=1><!--';
  const { run, dir } = program(`setImmediate(() => {
    setTimeout(function slow() { console.log('${markup}'); for (const end = Date.now() + 300; Date.now() < end; ); });
    process.nextTick(() => {});
    clearTimeout(setTimeout(() => {}, 500));
  });`);
  run('--trace-loop=trace.html');
  await withPage(`${dir}/trace.html`, async (page) => {
    assert.match(await textOf(page, '#selection .heading'), /^main script/);
    assert.match(await textOf(page, '#queues'), /ticksempty.*immediatesimmediatesetImmediate at main.cjs:1/);

    await press(page, 'ArrowRight');
    assert.match(await textOf(page, '#queues'), /tickstick.*main.cjs:3.*timerstimer 1 ms.*main.cjs:2.*immediatesempty/);

    await page.evaluate(`document.querySelector('#longest .row').click()`);
    assert.match(await textOf(page, '#selection'), /^timer 1 ms.*Caused byimmediate.*main script.*Printed/);
    assert.ok((await textOf(page, '#selection .current')).includes(markup));
    assert.equal(await textOf(page, '#selection pre:last-child'), `${markup}\n`);
    assert.equal(await page.evaluate('document.images.length'), 0);

    await press(page, 'ArrowLeft');
    await page.drawn();
    const timersLane = 22 + 2.5 * 26;
    const click = ['mousePressed', 'mouseReleased'].map((type) => ({ type, button: 'left', clickCount: 1, x: 1300 }));
    await overTimeline(page, timersLane, click);
    assert.match(await textOf(page, '#selection .heading'), /^timer 1 ms/);
    assert.deepEqual(page.errors, []);
  });
});

browserTest('draws 100,000 events with no more bars than there are pixels', async () => {
  const { run, dir } = program('let left = 34_000; (function again() { if (--left) setImmediate(again); })();');
  assert.match(run('--trace-loop=trace.html').stderr, /wrote 10\d{4} events/);
  await withPage(`${dir}/trace.html`, async (page) => {
    await page.evaluate(`{
      const { fillRect } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillRect = function (...box) { globalThis.bars++; fillRect.apply(this, box); };
    }`);
    const pictures = new Set();
    for (let i = 0; i < 4; i++) {
      await page.evaluate('globalThis.bars = 0');
      await overTimeline(page, 100, [{ type: 'mouseWheel', deltaX: 0, deltaY: -300 }]);
      await page.drawn();
      const bars = await page.evaluate('bars');
      assert.ok(bars > 100 && bars < 5 * 1400, `${bars} bars`);
      pictures.add(await page.evaluate(`document.getElementById('timeline').toDataURL()`));
    }
    assert.equal(pictures.size, 4);
    assert.deepEqual(page.errors, []);
  });
});
