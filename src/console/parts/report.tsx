import type { ComponentChildren, VNode } from 'preact';
import { keysOf } from '../../domain/common/text.js';
import type { Investigation } from '../../domain/investigations/investigation.js';
import type { Status } from '../../domain/proposals/status.js';
import { emptyListLine } from '../../domain/reports/report.js';
import { withQuery } from '../paths.js';
import { groupingOf, groupsOf, type Item, isTicked, type TickGroup } from '../ticks.js';
import { Said } from './answers.js';
import { Badge, Empty, Prose } from './basics.js';
import { useVisit } from './context.js';
import { useIsAsked } from './deciding.js';
import { Form, IgnoreEnter } from './fields.js';
import { OrderLink, OrderRow, SharedFindings } from './orders.js';

/** A longer report begins with its groups folded, so that all of them fit on a screen. */
const UNFOLDED_ORDERS = 20;

/** The script acts on these at once. Without it they send the form, which comes back with the ticks changed. */
function TickButtons({ target, on, off }: { target: string; on: string; off: string }): VNode {
  const formaction = withQuery(useVisit().here, { do: 'arrange' });
  return (
    <span class="row small">
      <button type="submit" class="link" name="tick" value={target} formaction={formaction}>
        {on}
      </button>
      <button type="submit" class="link" name="untick" value={target} formaction={formaction}>
        {off}
      </button>
    </span>
  );
}

function Changes({ items }: { items: Item[] }): VNode {
  const { say } = useVisit();
  const changed = items.filter((item) => item.changed);
  if (changed.length === 0) return <Empty>{say.decide.unchanged}</Empty>;
  return (
    <div class="notice warn changes">
      <strong>{say.decide.changed(changed.length)}</strong>
      <ul>
        {changed.map((item) => (
          <li>
            <OrderLink id={item.order_id} /> {item.changed?.detail}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Group({
  group,
  investigation,
  isOpen,
}: {
  group: TickGroup;
  investigation: Investigation;
  isOpen: boolean;
}): VNode {
  const visit = useVisit();
  const { say, words } = visit;
  const { workflow_id } = investigation;
  const isAsked = useIsAsked(investigation);
  const ticked = group.items.filter((item) => isTicked(visit, workflow_id, group, item));
  const tickOf = (item: Item): VNode => (
    <label class="tick">
      <input
        type="checkbox"
        name={workflow_id}
        value={item.order_id}
        checked={ticked.includes(item)}
        aria-label={say.decide.tick(item.order_id)}
        data-changed={item.changed ? '' : undefined}
      />
    </label>
  );
  return (
    <fieldset class="tick-group" aria-label={group.title} data-ticks>
      <div class="row spread">
        <h3>
          {group.title}{' '}
          {isAsked && (
            <span class="muted">
              ·{' '}
              <span data-tally>
                {ticked.length} / {group.items.length}
              </span>{' '}
              {say.decide.ticked}
            </span>
          )}
        </h3>
        {isAsked && <TickButtons target={group.key} on={say.decide.tickGroup} off={say.decide.untickGroup} />}
      </div>
      <details open={isOpen}>
        <summary class="small">{say.decide.showOrders(group.items.length)}</summary>
        <ul class="orders">
          {group.items.map((item) => (
            <OrderRow item={item} tick={isAsked && tickOf(item)}>
              {item.answers?.map((answer) => (
                <Said answer={answer} />
              ))}
              {item.changed && (
                <p>
                  {' '}
                  <Badge kind="stale">{words.report.changed}</Badge> {item.changed.detail}
                </p>
              )}
            </OrderRow>
          ))}
        </ul>
      </details>
    </fieldset>
  );
}

/** A report's summary, what has changed since, and its orders in groups that tick together. */
export function ReportBody({ investigation }: { investigation: Investigation }): VNode {
  const visit = useVisit();
  const { say, words, here } = visit;
  const { workflow_id, report, criteria, status } = investigation;
  const isAsked = useIsAsked(investigation);
  if (!report) return <Empty>{words.report.notBuilt}</Empty>;
  if (report.items.length === 0) return <Empty>{emptyListLine(criteria, words)}</Empty>;
  return (
    <div class="report" data-ticks>
      <p class="groups">
        <Prose text={report.summary} />
      </p>
      <SharedFindings title={words.report.shared} groups={report.groups} />
      {status === 'awaiting_approval' && <Changes items={report.items} />}
      {isAsked && (
        <div class="row spread bar">
          <span class="tabs">
            {keysOf(say.decide.groupBy).map((group) => (
              <button
                type="submit"
                formaction={withQuery(here, { group, do: 'arrange' })}
                data-goes-to={withQuery(here, { group })}
                aria-pressed={group === groupingOf(visit)}
              >
                {say.decide.groupBy[group]}
              </button>
            ))}
          </span>
          <TickButtons target={workflow_id} on={say.decide.tickAll} off={say.decide.tickNone} />
        </div>
      )}
      {groupsOf(visit, workflow_id, report.items).map((group) => (
        <Group group={group} investigation={investigation} isOpen={report.items.length <= UNFOLDED_ORDERS} />
      ))}
    </div>
  );
}

interface DecisionFormProps {
  /** What the note's draft is kept under: the investigation, or the sweep. */
  subject: string;
  proposals: { workflow_id: string; status: Status }[];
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
      {may('decide') &&
        proposals.map(
          ({ workflow_id, status }) =>
            status === 'awaiting_approval' && <input type="hidden" name="shown" value={workflow_id} />,
        )}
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
