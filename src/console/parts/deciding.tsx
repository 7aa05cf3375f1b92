import type { VNode } from 'preact';
import type { Status } from '../../domain/proposals/status.js';
import { Notice } from './basics.js';
import { useVisit } from './context.js';
/** What became of the decision that has just been sent, where the status alone does not say. */
export function DecisionNotices({ decision }: { decision: { approver: string } | null }): VNode | null {
  const { say, words, query, here } = useVisit();
  if (query.done === 'repeated' && decision)
    return <Notice tone="warn">{words.report.alreadyDecided(decision.approver)}</Notice>;
  if (query.done !== 'pending') return null;
  return (
    <Notice tone="warn">
      {say.decide.pending} <a href={here}>{say.common.reload}</a>
    </Notice>
  );
}

export function DecisionButtons({ approve }: { approve: string }): VNode {
  const { say } = useVisit();
  return (
    <>
      <button type="submit" class="primary" name="decision" value="approve">
        {approve}
      </button>
      <button type="submit" class="danger" name="decision" value="reject">
        {say.decide.reject}
      </button>
    </>
  );
}

export const useIsAsked = ({ status }: { status: Status }): boolean =>
  useVisit().may('decide') && status === 'awaiting_approval';
