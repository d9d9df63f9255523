// dns.lookup answers asynchronously even for a literal address, with the documented shape for each form and for all:true.
import dns from 'node:dns';
import { promisify } from 'node:util';

const host = '127.0.0.1';
const entry = (value) =>
  `{${Object.keys(value)
    .sort()
    .map((key) => `${key}=${value[key]}`)
    .join(' ')}}`;
const shape = (value) => (Array.isArray(value) ? `[${value.map(entry)}]` : entry(value));

await new Promise((resolve) => {
  let returned = false;
  dns.lookup(host, (error, address, family) => {
    console.log(`callback: ${error} ${address} ${family}, after the call returned: ${returned}`);
    resolve();
  });
  returned = true;
});
await new Promise((resolve) =>
  dns.lookup(host, { all: true }, (error, list) => {
    console.log(`callback all: ${error} ${shape(list)}`);
    resolve();
  }),
);

for (const [name, lookup] of [
  ['promisify', promisify(dns.lookup)],
  ['promises', dns.promises.lookup],
]) {
  console.log(`${name}: ${shape(await lookup(host))}`);
  console.log(`${name} all: ${shape(await lookup(host, { all: true }))}`);
}

try {
  dns.lookup(host, { family: 5 }, () => console.log('bad family called back'));
} catch (error) {
  console.log(`bad family: ${error.code}`);
}
