/** Every page of one sync, joined. */
export async function sync(source, since = null, afterPage = (_page) => {}) {
  const all = { orders: [], lines: [], stock: [], events: [] };
  let cursor = null;
  do {
    const page = await source.fetchPage({ since, cursor });
    for (const key of Object.keys(all)) all[key].push(...page.batch[key]);
    cursor = page.next;
    afterPage(page);
  } while (cursor !== null);
  return all;
}
