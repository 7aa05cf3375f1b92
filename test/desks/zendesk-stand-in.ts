import { randomUUID } from 'node:crypto';
import { startFaultProxy } from '../support/fault-proxy.js';
import { listen } from '../support/listen.js';

const PAGE_SIZE = 2;

/** Zendesk's OAuth grant, ticket creation and listing, as its reference describes them, behind a fault proxy. */
export async function startZendesk() {
  const env = { ZENDESK_CLIENT_ID: 'shipwatch', ZENDESK_CLIENT_SECRET: randomUUID() };
  const client = { ...env };
  const tickets = [];
  const tokens = new Set();
  const keys = new Map();
  let filters = true;

  function grant({ grant_type, client_id, client_secret, scope }) {
    if (grant_type !== 'client_credentials' || !scope) return [400, { error: 'invalid_request' }];
    if (client_id !== client.ZENDESK_CLIENT_ID || client_secret !== client.ZENDESK_CLIENT_SECRET) {
      return [401, { error: 'invalid_client' }];
    }
    // This client's scopes are capped at tickets.
    if (scope.split(' ').sort().join() !== 'tickets:read,tickets:write')
      return [400, { error: 'invalid_scope' }];
    const access_token = randomUUID();
    tokens.add(`Bearer ${access_token}`);
    return [200, { access_token, token_type: 'bearer', expires_in: 1800 }];
  }

  function create(key, body) {
    const first = keys.get(key);
    if (first) return first.body === body ? first.reply : [400, { error: 'IdempotentRequestError' }];
    const ticket = { ...JSON.parse(body).ticket, id: tickets.length + 1 };
    if (ticket.subject.length > 255) return [422, { error: 'RecordInvalid' }];
    tickets.push(ticket);
    const reply = [201, { ticket }];
    if (key) keys.set(key, { body, reply });
    return reply;
  }

  function list(url) {
    const hits = tickets.filter(
      (ticket) => !filters || ticket.external_id === url.searchParams.get('external_id'),
    );
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', page + 1);
    const end = page * PAGE_SIZE;
    return [
      200,
      { tickets: hits.slice(end - PAGE_SIZE, end), next_page: end < hits.length ? url.href : null },
    ];
  }

  function route({ method, url: path, headers }, body) {
    const url = new URL(path, `http://${headers.host}`);
    if (url.pathname === '/oauth/tokens') return grant(JSON.parse(body));
    if (!tokens.has(headers.authorization)) return [401, { error: 'invalid_token' }];
    if (url.pathname !== '/api/v2/tickets') return [404, { error: 'InvalidEndpoint' }];
    return method === 'POST' ? create(headers['idempotency-key'], body) : list(url);
  }

  const server = await listen((request, body, response) => {
    const [status, reply] = route(request, body.toString());
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  const proxy = await startFaultProxy(server.url);
  return {
    /** As written in shipwatch.yaml. */
    settings: {
      kind: 'zendesk',
      url: proxy.url,
      client_id_env: 'ZENDESK_CLIENT_ID',
      client_secret_env: 'ZENDESK_CLIENT_SECRET',
    },
    env,
    proxy,
    tickets: () => tickets,
    expireTokens: () => tokens.clear(),
    /** As if two hours had passed. */
    forgetKeys: () => keys.clear(),
    ignoreFilters: () => {
      filters = false;
    },
    close: () => Promise.all([proxy.close(), server.close()]),
  };
}
