// A tiny shop. Its API changes a price at once, but its product page is cached until the cache is purged.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export async function startShop() {
  let price = 99;
  let writes = 0;
  const render = () =>
    `<main class="product"><p class="state">On sale</p><p id="price">¥${price.toFixed(2)}</p></main>`;
  let cachedPage = render();

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://shop');
    if (pathname.startsWith('/products/')) {
      response.setHeader('content-type', 'text/html; charset=utf-8');
      return response.end(searchParams.has('nocache') ? render() : cachedPage);
    }
    if (request.method === 'PUT') {
      ({ price } = await json(request));
      writes += 1;
    }
    if (pathname === '/api/purge') cachedPage = render();
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ price }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    writes: () => writes,
    close: () => server.close().closeAllConnections(),
  };
}
