// Duplicate initialisation, fetch: a token is cached when it arrives rather than when it is asked for.
let issued = 0;
require('../serve.js')(() => `token ${++issued}`).then(async ({ origin }) => {
  let token;
  const authorize = async () => (token ??= await (await fetch(origin)).text());
  const later = new Promise((resolve) => setTimeout(() => resolve(authorize()), 300));
  await Promise.all([authorize(), later]);
  console.log('tokens issued:', issued);
});
