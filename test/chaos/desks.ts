import { type Lifetime, within } from '../../src/runtime/lifetime.js';
import { startWebhookReceiver } from '../desks/webhook-receiver.js';
import { isCreate, type Seen } from '../support/fault-proxy.js';
import { startMailServer } from '../support/mail-server.js';
import type { DeskTicket } from './check.js';
import type { Random } from './random.js';
import { startRedmineStandIn } from './redmine-stand-in.js';

/** Each shop is named after its desk. */
export const SHOPS = ['builtin', 'webhook', 'redmine'];

export const DESK_FAULTS = ['dropped reply', 'late request', 'refused request'] as const;
export const MAIL_FAULT = 'dropped reply to a mail';

const TIMEOUT_MS = 3000;

/** Short, so that leases lapse and investigations get blocked within a run. */
const TIMING = { timeout: `${TIMEOUT_MS}ms`, settle_after: '4s', give_up_after: '10s' };

/** The outside desks, which mistreat three requests in every eight until they are calmed. */
export async function startDesks(random: Random, count: (fault: string) => void, lifetime: Lifetime) {
  const desks = { webhook: await startWebhookReceiver(), redmine: await startRedmineStandIn() };
  let isCalm = false;

  for (const { proxy, close } of Object.values(desks)) {
    lifetime.onStop(close);
    const deck: (string | undefined)[] = [];
    proxy.onMade(async () => {
      if (deck.length === 0) deck.push(...random.shuffle([...DESK_FAULTS, ...Array(5)]));
      const fault = isCalm ? undefined : deck.pop();
      if (!fault) return;
      // These two are counted when the next request meets them.
      const match = (seen: Seen) => {
        if (isCreate(seen)) count(fault);
        return isCreate(seen);
      };
      if (fault === 'late request')
        proxy.inject({ kind: 'hold_request', until: TIMEOUT_MS + 1000 }, { match });
      else if (fault === 'refused request') proxy.inject({ kind: 'answer', status: 503 }, { match });
      else {
        count(fault);
        throw new Error('The proxy cuts the connection when a hook throws.');
      }
    });
  }

  const mailServer = await startMailServer(lifetime);
  let mailCount = 0;
  mailServer.control.fault = () => {
    if (isCalm || mailCount++ % 3 > 0) return undefined;
    count(MAIL_FAULT);
    return 'drop_reply';
  };
  const mail = { ...mailServer.settings, timeout: `${TIMEOUT_MS}ms` };

  return {
    mails: mailServer.mails,
    variables: { ...desks.webhook.env, ...desks.redmine.env },
    settings({ withMail }) {
      const chasing = withMail ? { mail } : {};
      return {
        sites: { redmine: { origin: desks.redmine.proxy.url, session: 'none' } },
        shops: {
          builtin: chasing,
          webhook: { ...chasing, desk: { ...desks.webhook.settings, ...TIMING } },
          redmine: { ...chasing, desk: { ...desks.redmine.settings, ...TIMING } },
        },
      };
    },

    /** Waits a little for the worst moment for a kill: a desk has made a ticket, and has not yet said so. */
    async worstMoment() {
      const unhooks: (() => unknown)[] = [];
      const made = new Promise((resolve) => {
        for (const { proxy } of Object.values(desks)) unhooks.push(proxy.onMade(resolve));
      });
      await within(1500, made);
      for (const unhook of unhooks) unhook();
    },

    calm() {
      isCalm = true;
    },

    tickets: (): DeskTicket[] =>
      Object.entries(desks).flatMap(([shop_id, desk]) =>
        desk.tickets().map(({ order_id, link }) => ({
          shop_id,
          order_id,
          workflow_id: /inv-[\w-]+/.exec(link)?.[0] ?? '',
        })),
      ),
  };
}
