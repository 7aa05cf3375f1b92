import type { VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import { TOUR_SHOP } from '../../domain/shops/shop.js';
import { freeShopId } from '../../operations/shop-ids.js';
import type { Page } from '../page.js';
import { Aside, Badge } from '../parts/basics.js';
import { useVisit } from '../parts/context.js';
import { Form, Input, Select } from '../parts/fields.js';
import { Layout } from '../parts/layout.js';
import { pathsOf } from '../paths.js';
import type { SignedInVisit } from '../visit.js';

export function ZoneField({ value }: { value?: string }): VNode {
  const zones = new Set([value ?? 'UTC', 'UTC', ...Intl.supportedValuesOf('timeZone')]);
  const { say } = useVisit();
  return (
    <Select
      name="time_zone"
      value={value}
      blank={say.tickets.choose}
      choices={[...zones].sort().map((zone) => [zone, zone])}
      required
    />
  );
}

/** The id of the demo's first sweep, for as long as it awaits a decision. */
async function waitingTour(ask: SignedInVisit['ask']): Promise<string | undefined> {
  const { items } = await ask('listInvestigations', { shop: TOUR_SHOP, status: 'awaiting_approval' });
  return items[0]?.sweep_id ?? undefined;
}

async function view({ ask, say, may, call }: SignedInVisit): Promise<VNode> {
  const { items } = await ask('listShops');
  const tour = items.some(({ id }) => id === TOUR_SHOP) ? await waitingTour(ask) : undefined;
  const title = items.length > 0 ? say.shops.title : say.shops.add;
  return (
    <Layout name="shops" title={title}>
      <section class="card narrow stack">
        <h1>{title}</h1>
        {tour && (
          <>
            <a class="button primary" href={pathsOf(TOUR_SHOP).sweep(tour)}>
              {say.shops.tour}
            </a>
            <Aside>{say.shops.tourLead}</Aside>
          </>
        )}
        {items.map(({ id, name, freshness, time_zone }) => (
          <a class="button spread" href={pathsOf(id).page('today')}>
            {name ?? say.frame.shop(id)}{' '}
            {freshness.stale ? <Badge kind="stale">{say.shops.stale}</Badge> : <Aside>{time_zone}</Aside>}
          </a>
        ))}
        {may('addShop') && call.caller.shop_id === null && (
          <Form class="stack" action="add" data-suggests-zone>
            {items.length > 0 && <h2>{say.shops.add}</h2>}
            <p class="muted">{say.shops.lead}</p>
            <Input name="name" maxLength={100} required />
            <ZoneField />
            <button type="submit" class="primary">
              {say.shops.create}
            </button>
          </Form>
        )}
      </section>
    </Layout>
  );
}

export const shopPages: Page<SignedInVisit>[] = [
  {
    path: '/',
    async view({ ask }) {
      const [first, second] = (await ask('listShops')).items;
      return first && !second ? pathsOf(first.id).page('today') : CONSOLE.shops;
    },
  },
  {
    path: '/shops',
    view,
    actions: {
      async add({ ask, call, form: { name = '', time_zone }, lang }) {
        // As with `setup`, a new shop goes by the ship-by dates of its lines, where they have any.
        const rules = { time_zone, language: lang, line_ship_by: true };
        const { id } = await ask('addShop', { id: await freeShopId(call, name), name, ...rules });
        return pathsOf(id).page('import');
      },
    },
  },
];
