// Check then act, HTTP: the handler checks the stock, writes the order down, and only then takes the seat.
const fs = require('node:fs/promises');
const orders = require('../scratch.js')('orders', '');

let seats = 1;
async function book(path) {
  if (seats < 1) return 'sold out';
  await fs.appendFile(orders, `${path}\n`);
  seats--;
  return 'booked';
}

require('../serve.js')(book).then(({ get }) => {
  get('/ada');
  setTimeout(get, 150, '/bob');
  process.once('beforeExit', () => console.log('seats left:', seats));
});
