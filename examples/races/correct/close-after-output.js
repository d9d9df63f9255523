// 'close' comes after all of a child's output.
const { spawn } = require('node:child_process');

const child = spawn('tr', ['a-z', 'A-Z']);
let output = '';
child.stdout.on('data', (bytes) => (output += bytes));
child.on('close', (code) => console.log(code, output));
child.stdin.end('shout');
