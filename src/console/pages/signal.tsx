import type { VNode } from 'preact';
import type { Page } from '../page.js';
import { Aside, Card, Prose } from '../parts/basics.js';
import { Heading, Layout } from '../parts/layout.js';
import type { ShopVisit } from '../visit.js';

/** For an approver who would rather answer in Temporal's own tools. */
async function view({ ask, say, query: { workflow_id, chase_id } }: ShopVisit): Promise<VNode> {
  const { approve, reject, temporal_ui } = await (chase_id
    ? ask('prepareChaseSignal', { workflow_id: chase_id })
    : ask('prepareSignal', { workflow_id }));
  const ways = [
    { title: say.signal.approve, ...approve },
    { title: say.decide.reject, ...reject },
  ];
  return (
    <Layout name="signal" title={say.signal.title} section="investigations">
      <Heading title={say.signal.title} lead={say.signal.lead}>
        {temporal_ui && <a href={temporal_ui}>{say.signal.open} ↗</a>}
      </Heading>
      {ways.map(({ title, command, input }) => (
        <Card title={title}>
          <div>
            <Aside>{say.signal.command}</Aside>
            <pre>{command}</pre>
          </div>
          <div>
            <Aside>
              <Prose text={say.signal.json} />
            </Aside>
            <pre>{JSON.stringify(input)}</pre>
          </div>
        </Card>
      ))}
    </Layout>
  );
}

export const signalPages: Page[] = [
  { path: '/investigations/:workflow_id/signal', view },
  { path: '/chases/:chase_id/signal', view },
];
