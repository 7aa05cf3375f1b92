import assert from 'node:assert/strict';
import { query } from '../test/support/postgres.js';
import { medians, timed } from './measure.js';
import { type Bench, startStack } from './stack.js';

/**
 * Three years of orders at twenty fulfillers. One in a hundred is still open, and a tenth of those have a ticket, so
 * ten times the orders have ten times the backlog.
 */
const orders = (count: number) => `
  insert into orders (shop_id, order_id, status, paid_at, shipped_at, fulfiller, amount, currency, seen_at)
  select 'bench', 10000000 + n, case when is_open then 'paid' else 'shipped' end, paid_at,
    case when not is_open then paid_at + (n % 40) * interval '1 hour' end, 'depot ' || n / 100 % 20, n % 9000 / 100.0, 'EUR', now()
  from generate_series(1, ${count}) as n,
    lateral (select n % 100 = 0 as is_open, now() - interval '2 days' - (1 - n / ${count}.0) * interval '1095 days' as paid_at) as made;
  update shops set orders_as_of = now();
  insert into proposals (workflow_id, shop_id, request_id, request_hash, auto_resume, status, criteria)
  values ('earlier', 'bench', 'earlier', '', true, 'completed', '{}');
  insert into tickets (shop_id, order_id, ticket_id, workflow_id, approver)
  select shop_id, order_id, 'TK-' || order_id, 'earlier', 'bench' from orders where order_id like '%000'`;

async function signedInAmong(bench: Bench, count: number) {
  const { url, admin_token, environment } = await startStack(bench, { split: true });
  await query(environment.DATABASE_URL, orders(count));
  // What autovacuum does within a minute of a large import.
  await query(environment.DATABASE_URL, 'vacuum analyze');
  return signedIn({ url, admin_token });
}

/** Gives, for a shop's page, a function that times it. */
export async function signedIn({ url, admin_token }: { url: string; admin_token: string }) {
  const cookieOf = (answer: Response) =>
    answer.headers
      .getSetCookie()
      .map((line) => line.split(';')[0])
      .join('; ');
  const form = await fetch(`${url}/console/sign-in`);
  const [, _csrf] = /name="_csrf" value="(.+?)"/.exec(await form.text());
  const body = new URLSearchParams({ _csrf, token: admin_token });
  const sent = { method: 'POST', body, headers: { cookie: cookieOf(form) }, redirect: 'manual' } as const;
  const headers = { cookie: cookieOf(await fetch(`${url}/console/sign-in?do=token`, sent)) };
  return (path: string, expected: string, shop = 'bench') =>
    () =>
      timed(async () =>
        assert(
          (await (await fetch(`${url}/console/${shop}/${path}`, { headers })).text()).includes(expected),
        ),
      );
}

export async function consolePages(bench: Bench) {
  const [large, small] = [await signedInAmong(bench, 1e6), await signedInAmong(bench, 1e5)];
  const pages = [
    ['Today', 'today', 'id="rate"'],
    ['the first page of Overdue', 'orders', '10000100'],
    ['a search for an overdue order', 'orders?search=10054300', '>10054300<'],
    ['a search for a shipped order', 'orders?search=10054321', '>10054321<'],
  ];
  const figures = [];
  for (const [name, path, expected] of pages) {
    const [ours, theirs] = await medians(101, [large(path, expected), small(path, expected)], 30);
    figures.push({
      work: `${name} among 1,000,000 orders`,
      beside: 'among 100,000',
      ours,
      theirs,
      unit: 'ms',
      target: 1.5,
    });
  }
  return figures;
}
