// Stale response, HTTP: a search box shows whichever answer comes last.
require('../serve.js')((path) => `results for ${path.slice(1)}`).then(({ get }) => {
  let shown;
  const search = async (query) => {
    shown = await get(`/${query}`);
  };
  search('ro');
  setTimeout(search, 150, 'rondo');
  process.once('beforeExit', () => console.log(shown));
});
