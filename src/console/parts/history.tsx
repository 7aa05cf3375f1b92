import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { isChaseId } from '../../domain/proposals/ids.js';
import type { Status } from '../../domain/proposals/status.js';
import { CANCELLABLE } from '../../domain/proposals/status.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import { entryOf } from '../refusals.js';
import { Card, Timeline } from './basics.js';
import { useShop } from './context.js';
import { Confirmed } from './fields.js';

export function ProposalHistory({
  proposal,
  timeline,
}: {
  proposal: { workflow_id: string; status: Status };
  timeline: Output<'getTimeline'>;
}): VNode {
  const { say, words, may, lang } = useShop();
  const isChase = isChaseId(proposal.workflow_id);
  const { cancel, cancelWarning, cancelConfirm } = { ...say.investigation, ...(isChase && say.chase) };
  const moments = timeline.items.map(({ actor, action, ...entry }) => ({
    ...entry,
    by: actor === 'sweep' ? say.sweep.title : actor,
    title: entryOf(
      { ...words.status, ...(isChase && CHASE_WORDS[lang].status), ...say.investigation.action },
      action,
    ) ?? <code>{action}</code>,
  }));
  return (
    <Card title={say.investigation.timeline}>
      <Timeline moments={moments} />
      <p>
        <code>{proposal.workflow_id}</code>
      </p>
      {CANCELLABLE.includes(proposal.status) && may('cancel') && (
        <Confirmed action="cancel" ask={cancel} warning={cancelWarning} yes={cancelConfirm} />
      )}
    </Card>
  );
}
