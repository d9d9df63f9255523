console.log(
  typeof require('../tests/apps/node_modules/express')(),
  typeof require('../tests/apps/node_modules/fastify')(),
);
