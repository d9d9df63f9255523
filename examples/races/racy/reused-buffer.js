// Buffer reuse, zlib: the next record is copied over one that the pool may not have compressed yet.
const zlib = require('node:zlib');

const record = Buffer.alloc(8192, 'a');
zlib.gzip(record, (_error, packed) => console.log('archived record', zlib.gunzipSync(packed).toString('latin1', 0, 1)));
setTimeout(() => record.fill('b'), 80);
