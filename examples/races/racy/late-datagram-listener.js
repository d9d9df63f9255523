// Late listener, UDP: the collector listens only when it has read its settings, and the first metric is lost.
const dgram = require('node:dgram');
const fs = require('node:fs');
const settings = require('../scratch.js')('settings', 'visits');

const collector = dgram.createSocket('udp4');
collector.bind(0, '127.0.0.1', () => {
  let heard = 'nothing';
  fs.readFile(settings, 'utf8', (_error, wanted) => {
    collector.on('message', (metric) => (heard = `${metric}` === wanted ? wanted : heard));
  });
  setTimeout(() => collector.send('visits', collector.address().port, '127.0.0.1'), 80);
  collector.once('message', () => setImmediate(() => collector.close(() => console.log('heard', heard))));
});
