// A folder of this run's own, so that runs can go side by side.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'race-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));

/** The path of a file there, which is written first if `contents` is given. */
module.exports = (name, contents) => {
  const file = path.join(folder, name);
  if (contents !== undefined) fs.writeFileSync(file, contents);
  return file;
};
