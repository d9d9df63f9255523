// A little of everything, to look at with --trace-loop=trace.html: six uploads are hashed, compressed and
// saved, a heartbeat ticks, and one careless report holds the loop.
const { scrypt } = require('node:crypto');
const { mkdtemp, rm, writeFile } = require('node:fs/promises');
const { tmpdir } = require('node:os');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { gzip } = require('node:zlib');

const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, score: Math.sin(id) }));

async function upload(folder, id) {
  await sleep(id * 12);
  await promisify(scrypt)(`password ${id}`, 'salt', 32, { N: 4096 });
  const packed = await promisify(gzip)(JSON.stringify(rows(8000)));
  await writeFile(`${folder}/${id}.json.gz`, packed);
  setImmediate(() => console.log(`saved upload ${id}`));
}

function report() {
  const ranked = rows(40_000).sort((a, b) => a.score - b.score);
  console.log(`the lowest score is row ${ranked[0].id}'s`);
}

async function main() {
  const heartbeat = setInterval(() => {}, 10);
  const folder = await mkdtemp(`${tmpdir()}/uploads-`);
  setTimeout(report, 45);
  await Promise.all([0, 1, 2, 3, 4, 5].map((id) => upload(folder, id)));
  await rm(folder, { recursive: true });
  clearInterval(heartbeat);
}

main();
