// Assumed event order, children: 'exit' does not mean that the output has been read; 'close' does.
const { spawn } = require('node:child_process');

const child = spawn('sh', ['-c', 'echo v1.2.3; sleep 0.05']);
let output = '';
child.stdout.on('data', (bytes) => (output += bytes));
child.on('exit', () => console.log(`version: ${output.trim() || 'unknown'}`));
