import { z } from 'zod';
import type { ServiceAccess } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { DeskRef, DeskTicket } from '../domain/tickets/desk-ticket.js';
import { below, bodyOf, NoReply, type Outgoing, type Reply, read, request } from '../http/request.js';
import { deliveryOf, failedDelivery } from './delivery.js';
import type { Delivery, Desk } from './desk.js';
import { clipBytes, escapeHtml, inert, MOST_BODY_BYTES, subjectOf, withoutTemplates } from './plain-text.js';
import type { ZendeskSettings } from './settings.js';

/** Zendesk remembers a key for two hours. */
const KEY_IS_SAFE_FOR_MS = 100 * 60_000;
const MOST_SUBJECT_CHARS = 255;

const Grant = z.object({ access_token: z.string().min(1) });
const Made = z.object({ ticket: z.object({ id: z.int() }) });
const Tickets = z.object({
  tickets: z.array(z.object({ id: z.int(), external_id: z.string().nullable() })),
  next_page: z.string().nullable(),
});
const KeyReused = z.object({ error: z.literal('IdempotentRequestError') });

function ticketBody(ticket: DeskTicket, group_id: number | undefined): string {
  const text = clipBytes(ticket.lines.map(inert).join('\n'), MOST_BODY_BYTES);
  return JSON.stringify({
    ticket: {
      external_id: ticket.key,
      subject: withoutTemplates(subjectOf(ticket, MOST_SUBJECT_CHARS)),
      // HTML, because a plain body may be read as Markdown.
      comment: {
        html_body: `<pre>${escapeHtml(text)}</pre><p>${escapeHtml(ticket.link)}</p>`,
        public: false,
      },
      tags: ['shipwatch'],
      group_id,
    },
  });
}

export function zendeskDesk(settings: ZendeskSettings, { secret, fence }: ServiceAccess): Desk {
  const { client_id_env, client_secret_env, timeout } = settings;
  const advice = `Check the desk's url and group_id, and that ${client_id_env} and ${client_secret_env} are those of a confidential OAuth client that is allowed tickets:read and tickets:write, and whose owner may read and create tickets.`;
  const ticketsUrl = (query?: Record<string, string>): URL => below(settings.url, '/api/v2/tickets', query);
  const pageUrl = (id: string): URL => below(settings.url, `/agent/tickets/${encodeURIComponent(id)}`);
  const refOf = (id: number): DeskRef => ({ external_id: String(id), url: pageUrl(String(id)).href });
  let token: string | undefined;

  async function grant(signal?: AbortSignal): Promise<string> {
    const body = JSON.stringify({
      grant_type: 'client_credentials',
      client_id: secret(client_id_env),
      client_secret: secret(client_secret_env),
      scope: 'tickets:read tickets:write',
    });
    const reply = await request({
      fence,
      url: below(settings.url, '/oauth/tokens'),
      body,
      timeout,
      signal,
    }).catch((error) => {
      // Whatever became of the grant, no ticket was sent.
      throw error instanceof NoReply ? new ReasonError(error.code, error.reason) : error;
    });
    // OAuth refuses a client with either 400 or 401.
    if (reply.status === 400)
      throw new ShipwatchError('BAD_CREDENTIALS', `${reply.host} gave no token. ${advice}`);
    return read(reply, Grant, advice).access_token;
  }

  /** A token is kept until Zendesk refuses it. A 401 has done nothing, so the call is safe to repeat. */
  async function call(details: Omit<Outgoing, 'timeout' | 'fence'>): Promise<Reply> {
    const withToken = (bearer: string): Promise<Reply> =>
      request({
        fence,
        ...details,
        timeout,
        headers: { ...details.headers, authorization: `Bearer ${bearer}` },
      });
    const reply = token ? await withToken(token) : undefined;
    if (reply && reply.status !== 401) return reply;
    token = await grant(details.signal);
    return withToken(token);
  }

  async function create(ticket: DeskTicket, signal: AbortSignal): Promise<Delivery> {
    const body = ticketBody(ticket, settings.group_id);
    const reply = await call({
      url: ticketsUrl(),
      headers: { 'idempotency-key': ticket.key },
      body,
      signal,
    });
    // Zendesk has seen this key with other text, so an earlier request arrived.
    if (bodyOf(reply, KeyReused)) return { state: 'unknown', reason: { code: 'settling' } };
    const made = bodyOf(reply, Made);
    return deliveryOf(reply, made && refOf(made.ticket.id), advice);
  }

  return {
    dropsRepeatsForMs: KEY_IS_SAFE_FOR_MS,
    send: (ticket, signal) => create(ticket, signal).catch(failedDelivery),

    async lookUp({ key }, signal) {
      for (let page = 1; ; page++) {
        const url = ticketsUrl({ external_id: key, page: String(page) });
        const { tickets, next_page } = read(await call({ url, signal }), Tickets, advice);
        const hit = tickets.find(({ external_id }) => external_id === key);
        if (hit) return refOf(hit.id);
        if (next_page === null) return null;
      }
    },

    async check() {
      token = await grant();
      read(await call({ url: ticketsUrl({ external_id: 'shipwatch-doctor' }) }), Tickets, advice);
      return 'Zendesk gave a token that may list tickets. The right to create one was not tried.';
    },

    page(externalId) {
      const { origin, pathname } = pageUrl(externalId);
      const tab = `[data-test-id="header-tab"][data-entity-id=${JSON.stringify(externalId)}]`;
      return {
        origin,
        path: pathname,
        ready: tab,
        subject_selector: `${tab} [data-test-id="header-tab-title"]`,
        sign_in_path: '/access/unauthenticated',
      };
    },
  };
}
