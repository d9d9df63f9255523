// A search box ignores every answer but the newest question's.
require('../serve.js')((path) => `results for ${path.slice(1)}`).then(({ get }) => {
  let [shown, newest] = [];
  const search = async (query) => {
    newest = query;
    const results = await get(`/${query}`);
    if (query === newest) shown = results;
  };
  search('ro');
  setTimeout(search, 150, 'rondo');
  process.once('beforeExit', () => console.log(shown));
});
