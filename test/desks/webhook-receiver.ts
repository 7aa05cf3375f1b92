import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { startFaultProxy } from '../support/fault-proxy.js';
import { listen } from '../support/listen.js';

/** Checks signatures and drops repeats by id, behind a fault proxy. It takes tickets and notices. */
export async function startWebhookReceiver() {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const messages = new Map();
  const server = await listen((request, body, response) => {
    let message: object;
    try {
      message = new Webhook(secret).verify(body, request.headers);
    } catch {
      return response.writeHead(401).end();
    }
    const key = request.headers['webhook-id'];
    if (!messages.has(key)) messages.set(key, { id: messages.size + 1, ...message });
    const { id } = messages.get(key);
    response.end(JSON.stringify({ id, url: `https://erp.example.com/tickets/${id}` }));
  });
  const proxy = await startFaultProxy(server.url);
  const held = (prefix: string) =>
    [...messages.values()]
      .filter(({ type }) => type.startsWith(prefix))
      .map(({ data, ...rest }) => ({ ...rest, ...data }));
  return {
    /** As written in shipwatch.yaml, for a desk or a notice. */
    settings: { kind: 'webhook', url: `${proxy.url}/hook`, secret_env: 'DESK_SECRET' },
    env: { DESK_SECRET: secret },
    proxy,
    tickets: () => held('ticket.'),
    notices: () => held('notice.'),
    close: () => Promise.all([proxy.close(), server.close()]),
  };
}
