// Prints the pass rates on the Web Platform Tests' URL data, and each failure.
// usage: rondo tools/url-wpt.cjs WPT/url/resources
const fs = require('node:fs');
const path = require('node:path');

const folder = process.argv[2];
if (folder === undefined) {
  console.error('usage: rondo tools/url-wpt.cjs WPT/url/resources');
  process.exit(2);
}

const attributes = 'href origin protocol username password host hostname port pathname search hash searchParams'.split(
  ' ',
);
const read = (file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));
const withoutComments = (entries) => entries.filter((entry) => typeof entry === 'object');
const hasAttributes = (url, expected) =>
  attributes.every((name) => !(name in expected) || `${url[name]}` === expected[name]);

function parses(entry) {
  const url = URL.parse(entry.input, entry.base ?? undefined);
  return entry.failure ? url === null : url !== null && hasAttributes(url, entry);
}

function sets({ attribute, href, new_value: value, expected }) {
  const url = new URL(href);
  url[attribute] = value;
  return hasAttributes(url, expected);
}

function convertsHost({ input, output }) {
  return (URL.parse(`https://${input}/x`)?.host ?? null) === output;
}

function report(file, passes, toCases = withoutComments) {
  const cases = toCases(read(file));
  const failures = cases.filter((entry) => !passes(entry));
  for (const failure of failures) console.error(`failed: ${JSON.stringify(failure)}`);
  const passed = cases.length - failures.length;
  console.log(`${file}: ${passed} of ${cases.length} (${((100 * passed) / cases.length).toFixed(1)}%)`);
}

report('urltestdata.json', parses);
report('setters_tests.json', sets, ({ comment: _, ...groups }) =>
  Object.entries(groups).flatMap(([attribute, entries]) =>
    withoutComments(entries).map((entry) => ({ attribute, ...entry })),
  ),
);
report('toascii.json', convertsHost);
report('IdnaTestV2.json', convertsHost, (entries) => withoutComments(entries).filter(({ input }) => input !== ''));
