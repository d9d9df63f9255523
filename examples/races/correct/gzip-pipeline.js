// A pipeline keeps its bytes in order through files and the pool.
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const scratch = require('../scratch.js');

const text = Array.from({ length: 4000 }, (_, line) => `line ${line}`).join('\n');
const packed = scratch('text.gz');
pipeline(
  fs.createReadStream(scratch('text', text), { highWaterMark: 4096 }),
  zlib.createGzip(),
  fs.createWriteStream(packed),
).then(() => console.log('intact:', zlib.gunzipSync(fs.readFileSync(packed)).toString() === text));
