import type { VNode } from 'preact';
import type { Output } from '../../../contract/index.js';
import type { ConnectionUse } from '../../../domain/shops/connections.js';
import type { Page } from '../../page.js';
import { Aside, Card, Notice, Technical, Time } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Action, Confirmed } from '../../parts/fields.js';
import { entryOf } from '../../refusals.js';
import type { ShopVisit } from '../../visit.js';
import { SettingsFrame } from './frame.js';

type Listed = Output<'listConnections'>['items'][number];

function TestResult({ use, last_test }: Listed): VNode | null {
  const { connections } = useShop().say.settings;
  if (!last_test) return null;
  const { result, remarks, error, at, diagnosis } = last_test;
  const cause = diagnosis
    ? (entryOf(connections.causes, error?.code) ?? connections.noAnswer)
    : error?.detail;
  const works = use === 'source' && remarks.length > 0 ? connections.withRemarks : connections.works;
  const { tone, text } = {
    works: { tone: 'good' as const, text: use === 'notice' ? connections.sent : works },
    not_tried: { tone: 'warn' as const, text: connections.notTried },
    failed: { tone: 'bad' as const, text: `${connections.failed} ${cause}` },
  }[result];
  return (
    <>
      <Notice tone={tone}>
        <Time at={at} /> · {text}
      </Notice>
      <Technical lines={diagnosis ? [diagnosis] : remarks} />
    </>
  );
}

function Connected(connection: Listed): VNode {
  const { say, to } = useShop();
  const { connections } = say.settings;
  const { name, use, kind, values, variables, read_only, revision } = connection;
  const where = [values.url, values.project, values.to ?? values.from, values.host].filter(Boolean);
  return (
    <div class="stack" id={`connection-${name}`}>
      <p>
        <strong>{entryOf(connections.kinds, kind) ?? kind}</strong>{' '}
        <span class="muted">{where.join(' · ')}</span>
      </p>
      {read_only && (
        <Aside>
          {connections.readOnly} {variables.length > 0 && <code>{variables.join(' ')}</code>}
        </Aside>
      )}
      <TestResult {...connection} />
      <div class="row">
        <Action action="test" sends={{ name }}>
          {use === 'notice' ? connections.send : connections.test}
        </Action>
        {revision && (
          <>
            <a class="button" href={to.page(`connections/${name}`)}>
              {connections.change}
            </a>
            <Confirmed
              action="remove"
              sends={{ name, revision }}
              ask={connections.remove}
              warning={connections.removeWarning[use]}
              yes={connections.removeYes}
            />
          </>
        )}
      </div>
    </div>
  );
}

async function view({ ask, say, to }: ShopVisit): Promise<VNode> {
  const [{ items, raise_after_hours, has_public_url }, kinds] = await Promise.all([
    ask('listConnections'),
    ask('listConnectionKinds'),
  ]);
  const { connections } = say.settings;
  function section(use: ConnectionUse): VNode {
    const present = items.filter((each) => each.use === use);
    const isTaken = use !== 'notice' && present.some(({ read_only, revision }) => read_only || revision);
    return (
      <Card id={`use-${use}`} title={connections.uses[use]}>
        <div class="stack">
          <Aside>{connections.purposes[use]}</Aside>
          {present.map((each) => (
            <Connected {...each} />
          ))}
          {use === 'mail' && present.length > 0 && !has_public_url && (
            <Notice tone="warn">{connections.noAnswerLink}</Notice>
          )}
          {!isTaken && (
            <div class="row">
              {kinds.items
                .filter((each) => each.use === use)
                .map(({ kind }) => (
                  <a class="button" href={to.page(`connections/${use}`, { kind })}>
                    {connections.connect(entryOf(connections.kinds, kind) ?? kind)}
                  </a>
                ))}
            </div>
          )}
        </div>
      </Card>
    );
  }
  return (
    <SettingsFrame name="connections" lead={connections.lead}>
      {(['notice', 'mail', 'desk', 'source'] as const).map(section)}
      <Aside>
        {raise_after_hours === null ? connections.neverRaised : connections.raisedAfter(raise_after_hours)}
      </Aside>
    </SettingsFrame>
  );
}

export const connectionsPage: Page = {
  path: '/connections',
  view,
  actions: {
    async test({ ask, form, to }) {
      await ask('testConnection', { name: form.name });
      return `${to.page('connections')}#connection-${form.name}`;
    },
    async remove({ ask, form, to }) {
      await ask('removeConnection', { name: form.name, revision: form.revision });
      return to.page('connections', { done: 'saved' });
    },
  },
};
