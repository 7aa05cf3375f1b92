import type { ComponentChildren, VNode } from 'preact';
import type { Status } from '../../domain/proposals/status.js';
import { withQuery } from '../paths.js';
import { untickedIn } from '../ticks.js';
import { Notice } from './basics.js';
import { useVisit } from './context.js';
import { Form, IgnoreEnter } from './fields.js';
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

/** A proposal in a decision's form: how many rows it has, and the ids of those that this page draws. */
export interface Proposed {
  workflow_id: string;
  status: Status;
  count: number;
  drawn: string[];
}

function Ticked({ workflow_id, count, drawn }: Proposed): VNode {
  const unticked = untickedIn(useVisit(), workflow_id).filter((id) => !drawn.includes(id));
  return (
    <>
      <input type="hidden" name="shown" value={workflow_id} />
      {drawn.length < count && <input type="hidden" name="in_part" value={workflow_id} />}
      <input type="hidden" name={`drawn ${workflow_id}`} value={JSON.stringify(drawn)} />
      <input
        type="hidden"
        name={`unticked ${workflow_id}`}
        value={JSON.stringify(unticked)}
        data-proposal={workflow_id}
        data-undrawn={count - drawn.length}
      />
    </>
  );
}

/** Shows the same page with another query, and keeps the ticks. Without the script, that takes sending the form. */
export function GoTo(props: {
  query: Record<string, string | number>;
  isPressed?: boolean;
  children: ComponentChildren;
}): VNode {
  const address = withQuery(useVisit().here, props.query);
  return (
    <button
      type="submit"
      name="_to"
      value={address}
      formaction={withQuery(address, { do: 'arrange' })}
      data-goes-to={address}
      aria-pressed={props.isPressed}
    >
      {props.children}
    </button>
  );
}

interface DecisionFormProps {
  /** What the note's draft is kept under: the investigation, or the sweep. */
  subject: string;
  proposals: Proposed[];
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** Holds reports, with the note and the buttons that decide them. The script keeps its draft until they are decided. */
export function DecisionForm({ subject, proposals, buttons, children }: DecisionFormProps): VNode {
  const { say, form, may, call } = useVisit();
  const decided = proposals.filter(({ status }) => status !== 'awaiting_approval');
  const awaits = decided.length < proposals.length;
  const spent = [...decided.map(({ workflow_id }) => workflow_id), ...(awaits ? [] : [subject])];
  return (
    <Form
      class="stack"
      action="decide"
      data-ticks
      data-drafter={call?.caller.member_id}
      data-spent-drafts={JSON.stringify(spent)}
    >
      <IgnoreEnter />
      {may('decide') && proposals.map((each) => each.status === 'awaiting_approval' && <Ticked {...each} />)}
      {children}
      {awaits && !may('decide') && <p class="card muted">{say.decide.notApprover}</p>}
      {awaits && may('decide') && (
        <footer class="card decide">
          <noscript class="muted small">{say.decide.noScript}</noscript>
          <label class="field">
            {say.decide.note}
            <input name="note" maxLength={2000} autocomplete="off" value={form.note} data-subject={subject} />
          </label>
          <output class="tally" hidden>
            <strong data-tally /> {say.decide.ticked}
          </output>
          {buttons}
        </footer>
      )}
    </Form>
  );
}
