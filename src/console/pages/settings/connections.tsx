import type { VNode } from 'preact';
import type { Output } from '../../../contract/index.js';
import { isErrorCode } from '../../../domain/common/errors.js';
import type { Page } from '../../page.js';
import { Aside, Card, Notice, Technical } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Action } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { entryOf } from '../../refusals.js';
import type { ShopVisit } from '../../visit.js';
import { SettingsFrame } from './frame.js';

type Tested = Output<'testConnection'>;

function TestResult({ name, result, remarks, error }: Tested & { name: string }): VNode {
  const { say } = useShop();
  const { connections } = say.settings;
  const success = name.startsWith('notice')
    ? connections.sent
    : name === 'source' && remarks.length > 0
      ? connections.withRemarks
      : connections.works;
  const cause =
    error && isErrorCode(error.code) && error.code !== 'UNAVAILABLE'
      ? say.errorCode[error.code]
      : connections.noAnswer;
  const { tone, text } = {
    works: { tone: 'good' as const, text: success },
    not_tried: { tone: 'warn' as const, text: connections.notTried },
    failed: { tone: 'bad' as const, text: `${connections.failed} ${cause}` },
  }[result];
  return (
    <div class="stack">
      <Notice tone={tone}>{text}</Notice>
      <Technical lines={error ? [error.detail] : remarks} />
    </div>
  );
}

async function view({ ask, say, form }: ShopVisit, tested?: Tested): Promise<VNode> {
  const { items, raise_after_hours } = await ask('listConnections');
  const { connections } = say.settings;
  return (
    <SettingsFrame name="connections" lead={connections.lead}>
      <Card flush>
        <Table
          rows={items}
          columns={[
            [connections.use, ({ name }) => entryOf(connections.uses, name.split('-')[0])],
            [connections.kind, ({ kind }) => entryOf(connections.kinds, kind) ?? kind],
            [
              connections.secrets,
              ({ variables }) => (variables.length > 0 ? <code>{variables.join(' ')}</code> : '–'),
            ],
            [
              connections.test,
              ({ name }) => (
                <div class="stack">
                  <Action action="test" sends={{ name }}>
                    {name.startsWith('notice') ? connections.send : connections.test}
                  </Action>
                  {tested && name === form.name && <TestResult name={name} {...tested} />}
                </div>
              ),
            ],
          ]}
        />
      </Card>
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
    test: async (visit) =>
      view(visit, await visit.ask('testConnection', { name: visit.form.name, lang: 'en' })),
  },
};
