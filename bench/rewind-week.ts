// `npm run rewind:week -- FOLDER` plays 27 November to 1 December 2017 from the public Olist data set, with a real SMTP
// server and scripted sellers. Each morning is moved to today, and all that is stored is aged by a day in between.
import { setTimeout as sleep } from 'node:timers/promises';
import Papa from 'papaparse';
import { allPages } from '../src/client/client.js';
import { addDays, DAY_MS, dayOf } from '../src/domain/common/time.js';
import type { Lifetime } from '../src/runtime/lifetime.js';
import { passDays } from '../test/support/aging.js';
import { startMailServer } from '../test/support/mail-server.js';
import { query } from '../test/support/postgres.js';
import { changedOrders, items, onOwnStack, orders } from './olist.js';

const MORNINGS = ['2017-11-27', '2017-11-28', '2017-11-29', '2017-11-30', '2017-12-01'];
const MANNERS = ['honest', 'silent', 'overpromising'];

/** A zone in which it is now between nine and ten in the morning. */
const offset = ((9 - new Date().getUTCHours() + 35) % 24) - 11;
const zone = `Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset)}`;
const today = dayOf(new Date(), zone);

const shippedAt = new Map(
  orders.map((order) => [order.order_id, order.order_delivered_carrier_date || '2999']),
);
const mannerOf = (seller: string) => MANNERS[Number.parseInt(seller.slice(0, 4), 16) % MANNERS.length];

let mailServer: Awaited<ReturnType<typeof startMailServer>>;
const failures: string[] = [];

async function settings(lifetime: Lifetime) {
  mailServer = await startMailServer(lifetime);
  return { public_url: 'https://shipwatch.example.com', shops: { bench: { mail: mailServer.settings } } };
}

await onOwnStack(async ({ url, environment, admin, agent, approver, load }) => {
  await admin('setShop', { shop: 'bench', time_zone: zone, line_ship_by: true });
  const asked = new Set<string>();
  let promises: { order_id: string; day: string }[] = [];

  async function followUpsSettle() {
    while ((await query(environment.DATABASE_URL, 'select from follow_up_requests')).length > 0)
      await sleep(200);
    await sleep(3000);
  }

  async function upload(morning: string, moved: (day: string) => string) {
    const known = changedOrders('2017-10-01', `${morning} 09:00:00`).filter(
      ({ order_approved_at }) => order_approved_at > '2017-10-01',
    );
    const ids = new Set(known.map(({ order_id }) => order_id));
    const lines = items.filter(({ order_id }) => ids.has(order_id));
    for (const rows of [lines, known])
      await load([Papa.unparse(rows).replace(/\b201\d-\d\d-\d\d/g, moved)], {
        exported_at: new Date().toISOString(),
      });
    const contacts = await allPages((page) => agent('listFulfillers', page));
    for (const { name } of contacts.filter(({ email }) => !email))
      await admin('setFulfiller', { shop: 'bench', name, email: `${name}@example.com` });
  }

  async function approveEverything(request_id: string) {
    const { investigations } = await agent('startSweep', { request_id, chase: true });
    for (const { workflow_id } of investigations)
      await approver('decide', { workflow_id, decision: 'approve' });
    for (const { workflow_id } of (await agent('listChases', { status: 'awaiting_approval' })).items)
      await approver('decideChase', { workflow_id, decision: 'approve' });
  }

  /** An honest seller names the day on which the order really left. An overpromising one always says today. */
  async function answer({ to: [address], text }, morning: string, moved: (day: string) => string) {
    const seller = address.split('@')[0];
    const form = new URLSearchParams();
    const orderIds = [...text.matchAll(/^Order (\w+),/gm)].map(([, id]) => id);
    for (const [place, order_id] of orderIds.entries()) {
      asked.add(`${order_id} ${seller}`);
      const day = mannerOf(seller) === 'honest' ? shippedAt.get(order_id).slice(0, 10) : morning;
      if (mannerOf(seller) === 'silent') continue;
      const isNever = day > '2018-02';
      form.set(`answer-order-${place}`, isNever ? 'cannot_ship' : moved(day));
      if (!isNever) promises.push({ order_id, day });
    }
    if (form.size === 0) return;
    const { status } = await fetch(url + /\/answer\S+/.exec(text)[0], { method: 'POST', body: form });
    if (status !== 200) failures.push(`${seller} could not answer: HTTP ${status}`);
  }

  /** A promise for a day that the order missed by a few hours is neither kept nor, by the morning, worth raising. */
  async function judgePromises(morning: string) {
    const tally = { kept: 0, broken: 0 };
    for (const { order_id, day } of promises.filter(({ day }) => day < morning)) {
      const { events } = await agent('getTicket', { order_id });
      const wasRaised = events.some(
        ({ raised_for, at }) =>
          ['promise_broken', 'out_of_rounds'].includes(raised_for) && at.startsWith(today),
      );
      const [isKept, isBroken] = [
        shippedAt.get(order_id).slice(0, 10) <= day,
        shippedAt.get(order_id) > `${morning} 09:00:00`,
      ];
      tally.kept += Number(isKept);
      tally.broken += Number(isBroken);
      if (isKept && wasRaised) failures.push(`${morning}: ${order_id} kept its promise, and was raised`);
      if (isBroken && !wasRaised)
        failures.push(`${morning}: ${order_id} broke its promise, and was not raised`);
    }
    promises = promises.filter(({ day }) => day >= morning);
    return tally;
  }

  console.log(
    '| morning | late orders | messages | promises kept | broken and raised | worklist |\n|---|---|---|---|---|---|',
  );
  for (const morning of MORNINGS) {
    const moved = (day: string) => addDays(today, (Date.parse(day) - Date.parse(morning)) / DAY_MS);
    await passDays(environment.DATABASE_URL, 'bench', 1);
    await followUpsSettle();
    await upload(morning, moved);
    await followUpsSettle();
    const { kept, broken } = await judgePromises(morning);
    await approveEverything(morning);

    const mails = mailServer.mails.splice(0);
    if (new Set(mails.flatMap(({ to }) => to)).size < mails.length)
      failures.push(`${morning}: a seller got two messages`);
    for (const mail of mails) await answer(mail, morning, moved);
    const late = await allPages((page) => agent('listOverdue', page));
    for (const { order_id, fulfiller, late_fulfillers = [fulfiller] } of late)
      for (const seller of late_fulfillers)
        if (!asked.has(`${order_id} ${seller}`))
          failures.push(`${morning}: nobody asked ${seller} about ${order_id}`);
    const { counts } = await agent('getWorklist', {});
    console.log(
      `| ${morning} | ${late.length} | ${mails.length} | ${kept} | ${broken} | ${Object.entries(counts)
        .map((each) => each.reverse().join(' '))
        .join(', ')} |`,
    );
  }
}, settings);

console.log(failures.length > 0 ? failures.join('\n') : 'Every rule held.');
process.exit(failures.length > 0 ? 1 : 0);
