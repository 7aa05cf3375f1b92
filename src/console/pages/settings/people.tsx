import type { VNode } from 'preact';
import type { Output } from '../../../contract/index.js';
import { formatTime } from '../../../domain/common/time.js';
import type { Caller } from '../../../domain/shops/access.js';
import { hasSayOver } from '../../../domain/shops/access.js';
import { accessOfPerson, type Person, Rights } from '../../../domain/shops/people.js';
import type { Page } from '../../page.js';
import { Aside, Badge, Card, Time } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Action, Check, type Choices, Confirmed, Form, Input, Select } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import type { Outcome, ShopVisit } from '../../visit.js';
import type { Say } from '../../words/index.js';
import { SettingsFrame, ShownOnce } from './frame.js';

/** Only those that this admin may give. */
const rightsChoices = (say: Say, caller: Caller, shop: string | null): Choices =>
  Rights.options
    .filter((rights) => hasSayOver(caller, accessOfPerson(shop, rights)))
    .map((rights) => [rights, say.rights[rights]]);

function Changes({ id, shop, name, rights, tokens_made }: Person): VNode | null {
  const { say, call, form } = useShop();
  if (!call) return null;
  if (id === call.caller.member_id) return <Aside>{say.people.you}</Aside>;
  if (!hasSayOver(call.caller, accessOfPerson(shop, rights))) return <span>–</span>;
  const keepTokens = tokens_made.length > 0 && (
    <>
      <Aside>{say.people.madeTokens(tokens_made.map((token) => token.name))}</Aside>
      <Check name="keep_tokens">{say.people.keepTokens}</Check>
    </>
  );
  return (
    <details open={form.id === id}>
      <summary class="small">{say.settings.change}</summary>
      <div class="stack">
        <Form class="row ends" action="rights" sends={{ id }}>
          <Select
            name="rights"
            value={rights}
            choices={rightsChoices(say, call.caller, shop).filter(
              ([each]) => shop !== null || each !== 'approver',
            )}
          />
          {keepTokens}
          <button type="submit">{say.common.save}</button>
        </Form>
        <Action action="reset" sends={{ id }} look="link small">
          {say.people.reset}
        </Action>
        <Confirmed
          action="remove"
          sends={{ id }}
          ask={say.common.remove}
          warning={say.people.removeWarning(name)}
          yes={say.people.removeConfirm}
        >
          {keepTokens}
        </Confirmed>
      </div>
    </details>
  );
}

const showing = ({ url, name }: Output<'invitePerson'>): Outcome => ({
  made: { secret: url, name: name ?? undefined },
});

async function view({ ask, say, shop, call, outcome }: ShopVisit): Promise<VNode> {
  const link = outcome?.made;
  const { items, invitations } = await ask('listPeople');
  return (
    <SettingsFrame name="people" lead={say.people.lead}>
      {link && <ShownOnce lead={say.people.link(link.name ?? '')} secret={link.secret} />}
      <Card title={say.people.invite}>
        <Form class="row ends" action="invite">
          <Input name="name" label={say.people.name} maxLength={100} autocomplete="off" required />
          <Select name="rights" value="approver" choices={rightsChoices(say, call.caller, shop.id)} />
          <button type="submit" class="primary">
            {say.people.makeLink}
          </button>
        </Form>
      </Card>
      <Card flush id="people" title={say.settings.tabs.people}>
        <Table
          rows={items}
          empty={say.people.none}
          columns={[
            [say.people.name, ({ name }) => name],
            [say.field.login, ({ login }) => login],
            [
              say.field.rights,
              (person) => (
                <>
                  {say.rights[person.rights]} {person.shop === null && <Badge>{say.people.everyShop}</Badge>}
                </>
              ),
            ],
            [say.settings.change, (person) => <Changes {...person} />],
          ]}
        />
      </Card>
      {invitations.length > 0 && (
        <Card flush id="invitations" title={say.people.invited}>
          <Table
            rows={invitations}
            columns={[
              [say.people.name, ({ name }) => name ?? '–'],
              [
                say.field.rights,
                ({ rights, person_id }) => (person_id ? say.people.reset : say.rights[rights]),
              ],
              [
                say.inbox.expires,
                ({ expires_at }) => <Time at={formatTime(new Date(expires_at), shop.time_zone)} />,
              ],
              [
                say.settings.change,
                ({ id }) => (
                  <Action action="withdraw" sends={{ id }} look="link">
                    {say.people.withdraw}
                  </Action>
                ),
              ],
            ]}
          />
        </Card>
      )}
    </SettingsFrame>
  );
}

export const peoplePage: Page = {
  path: '/people',
  view,
  actions: {
    invite: async ({ ask, form: { name = '', rights } }) =>
      showing(await ask('invitePerson', { name, rights })),
    reset: async ({ ask, form: { id } }) => showing(await ask('resetPassword', { id })),
    async rights({ ask, here, form: { id, rights, keep_tokens } }) {
      await ask('setRights', { id, rights, keep_tokens: keep_tokens !== undefined });
      return withQuery(here, { done: 'saved' });
    },
    async remove({ ask, here, form: { id, keep_tokens } }) {
      await ask('removePerson', { id, keep_tokens: keep_tokens !== undefined });
      return withQuery(here, { done: 'removed' });
    },
    async withdraw({ ask, here, form: { id } }) {
      await ask('withdrawInvitation', { id });
      return withQuery(here, { done: 'removed' });
    },
  },
};
