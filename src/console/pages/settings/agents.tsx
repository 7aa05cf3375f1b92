import type { VNode } from 'preact';
import { clientSettings, MCP_CLIENTS, TOKEN_VARIABLE } from '../../../contract/mcp-clients.js';
import { formatTime } from '../../../domain/common/time.js';
import { hasSayOver } from '../../../domain/shops/access.js';
import type { Page } from '../../page.js';
import { Card, Prose, Time } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Confirmed, Form, Input } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import type { ShopVisit } from '../../visit.js';
import { SettingsFrame, ShownOnce } from './frame.js';

/** For the one client that only starts local programs. It is on the agent's machine, so no path of ours would do. */
const INSTALLED = { command: 'shipwatch', args: ['mcp'] };

function McpSettings({ url, isOpen }: { url: string; isOpen: boolean }): VNode {
  const { agents } = useShop().say;
  return (
    <Card id="mcp" title={agents.settings}>
      <p class="muted">
        <Prose text={agents.settingsLead(TOKEN_VARIABLE)} />
      </p>
      {MCP_CLIENTS.map((client, place) => {
        const { file, content } = clientSettings(client, INSTALLED, url);
        return (
          <details open={isOpen && place === 0}>
            <summary>
              <code>{client}</code> · <code>{file}</code>
            </summary>
            <pre>{content}</pre>
          </details>
        );
      })}
    </Card>
  );
}

async function view({ ask, say, shop, call, outcome }: ShopVisit): Promise<VNode> {
  const token = outcome?.made?.secret;
  const { items } = await ask('listTokens');
  const { agents } = say;
  return (
    <SettingsFrame name="agents" lead={agents.lead}>
      {token && <ShownOnce lead={agents.token} secret={token} />}
      <Card title={agents.add}>
        <Form class="row ends" action="add">
          <Input name="name" maxLength={100} autocomplete="off" required />
          <button type="submit" class="primary">
            {agents.make}
          </button>
        </Form>
      </Card>
      <McpSettings url={call.publicUrl} isOpen={token !== undefined} />
      <Card flush id="tokens" title={agents.tokens}>
        {items.some(({ is_local }) => is_local) && (
          <p class="bar muted small">
            <Prose text={agents.local} />
          </p>
        )}
        <Table
          rows={items.filter(({ revoked_at }) => revoked_at === null)}
          empty={say.order.none}
          columns={[
            [say.field.name, ({ name }) => name],
            [say.field.rights, ({ role }) => say.rights[role]],
            [agents.made, ({ created_at }) => <Time at={formatTime(new Date(created_at), shop.time_zone)} />],
            [
              say.settings.change,
              ({ id, shop: shop_id, role }) =>
                hasSayOver(call.caller, { shop_id, role }) && (
                  <Confirmed
                    action="revoke"
                    sends={{ id }}
                    ask={agents.revoke}
                    warning={agents.revokeWarning}
                    yes={agents.revokeConfirm}
                  />
                ),
            ],
          ]}
        />
      </Card>
    </SettingsFrame>
  );
}

export const agentsPage: Page = {
  path: '/agents',
  view,
  actions: {
    add: async ({ ask, form: { name } }) => ({
      made: { secret: (await ask('createToken', { role: 'agent', name })).token },
    }),
    async revoke({ ask, here, form }) {
      await ask('revokeToken', { id: form.id });
      return withQuery(here, { done: 'removed' });
    },
  },
};
