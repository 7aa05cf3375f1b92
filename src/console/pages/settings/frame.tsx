import type { ComponentChildren, VNode } from 'preact';
import { CONSOLE } from '../../../contract/console.js';
import type { EndpointName } from '../../../contract/index.js';
import { keysOf } from '../../../domain/common/text.js';
import { Tabs } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Heading, Layout } from '../../parts/layout.js';

/** Each page of the settings, with the operation that reads it. A tab is offered to those who may do that. */
const TABS = {
  settings: 'backtest',
  schedule: 'listSchedules',
  connections: 'listConnections',
  people: 'listPeople',
  agents: 'listTokens',
} satisfies Record<string, EndpointName>;

export function SettingsFrame({
  name,
  lead,
  children,
}: {
  name: keyof typeof TABS;
  lead: string;
  children: ComponentChildren;
}): VNode {
  const { say, may, to, call, shop } = useShop();
  const tabs = keysOf(TABS)
    .filter((tab) => may(TABS[tab]))
    .map((tab) => ({ text: say.settings.tabs[tab], href: to.page(tab), isCurrent: tab === name }));
  return (
    <Layout name={name} title={say.settings.tabs[name]} section="settings">
      <Heading title={say.nav.settings} lead={say.settings.shopId(shop.id)}>
        {call?.caller.shop_id === null && <a href={CONSOLE.shops}>{say.shops.add}</a>}
      </Heading>
      <Tabs label={say.nav.settings} tabs={tabs} />
      <p class="muted">{lead}</p>
      {children}
    </Layout>
  );
}

/** A link or a token that only the outcome of its form can show. */
export function ShownOnce({ lead, secret }: { lead: string; secret: string }): VNode {
  return (
    <div class="notice good stack" role="status">
      <p>{lead}</p>
      <pre id="secret">{secret}</pre>
    </div>
  );
}
