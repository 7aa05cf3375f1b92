import type { ComponentChildren, VNode } from 'preact';
import { shortTime } from '../../domain/common/time.js';
import type { Finding, ReportItem } from '../../domain/reports/report.js';
import { Aside, Badge } from './basics.js';
import { useShop, useVisit } from './context.js';

export function OrderLink({ id }: { id: string }): VNode {
  return <a href={useShop().to.order(id)}>{id}</a>;
}

export function Lateness({ hours }: { hours?: number | null }): VNode {
  const { say } = useVisit();
  if (!hours) return <span>–</span>;
  return (
    <span class="late unbroken">{say.overdue.late(Math.floor(hours / 24), Math.floor(hours) % 24)}</span>
  );
}

export function PriorityBadge({ priority }: Pick<ReportItem, 'priority'>): VNode {
  const { signs } = useVisit().words;
  return (
    <Badge kind={priority}>
      {signs.priorityTitle}: {signs.priority[priority]}
    </Badge>
  );
}

/** Each finding with its certainty, and each sign as no more than a sign. */
export function Evidence({ findings, signs }: { findings: Finding[]; signs: ReportItem['signs'] }): VNode {
  const { words } = useVisit();
  return (
    <>
      {findings.map(({ code, certainty, summary }) => (
        <p>
          <Badge kind={`${certainty}-finding`}>{words.finding[code].label}</Badge>{' '}
          {code !== 'unknown' && <Aside>{words.certainty[certainty]} · </Aside>}
          {summary}
        </p>
      ))}
      {signs.map(({ code, summary }) => (
        <p>
          <Badge>{words.signs.label[code]}</Badge> <Aside>{words.signs.notACause} ·</Aside> {summary}
        </p>
      ))}
    </>
  );
}

function Advice({ item }: { item: ReportItem }): VNode {
  const { report } = useVisit().words;
  return (
    <dl class="small">
      <dt>{report.advice}</dt>
      {item.advice.map((line) => (
        <dd>{line}</dd>
      ))}
      <dt>{report.question}</dt>
      {item.open_questions.map((line) => (
        <dd>{line}</dd>
      ))}
    </dl>
  );
}

/** One line of an `.orders` list. Its evidence is folded away, so that a hundred can be taken in at a glance. */
export function OrderRow(props: {
  item: ReportItem;
  tick?: VNode | false;
  children?: ComponentChildren;
}): VNode {
  const { say, words } = useVisit();
  const { item } = props;

  const since = {
    order_time: say.overdue.placed,
    paid: say.overdue.paid,
    ship_by: null,
    opening: say.overdue.opened,
  }[item.paid_at_is ?? 'paid'];
  const facts = [
    since?.(shortTime(item.paid_at)),
    item.amount && `${item.amount} ${item.currency ?? ''}`,
    item.fulfiller ?? item.late_fulfillers?.join(', '),
  ];
  return (
    <li>
      {props.tick}
      <div class="which">
        <OrderLink id={item.order_id} />
        <Lateness hours={item.overdue_hours} />
        <Aside>{facts.filter(Boolean).join(' · ')}</Aside>
      </div>
      <div class="why">
        <p class="row tight">
          <PriorityBadge priority={item.priority} />
          {item.findings.map(({ code, certainty }) => (
            <Badge kind={`${certainty}-finding`}>
              {words.finding[code].label}
              {code !== 'unknown' && ` (${words.certainty[certainty]})`}
            </Badge>
          ))}
          {item.signs.map(({ code }) => (
            <Badge kind="sign">{words.signs.label[code]}</Badge>
          ))}
          {item.unconfirmed && <Badge kind="stale">{say.overdue.unconfirmed}</Badge>}
        </p>
        {props.children}
        <details>
          <summary class="small">{say.overdue.details}</summary>
          <div class="stack">
            <Evidence {...item} />
            <Advice item={item} />
          </div>
        </details>
      </div>
    </li>
  );
}

export function SharedFindings({
  title,
  groups,
}: {
  title: string;
  groups: { summary: string }[];
}): VNode | null {
  if (groups.length === 0) return null;
  return (
    <div class="groups">
      <h3>{title}</h3>
      <ul>
        {groups.map(({ summary }) => (
          <li>{summary}</li>
        ))}
      </ul>
    </div>
  );
}

/** Chooses an order for the form around it, which sends the chosen as `order_ids`. */
export function OrderTick({ id, label }: { id: string; label: string }): VNode {
  const isChosen = useVisit().valuesOf('order_ids').includes(id);
  return (
    <label class="tick">
      <input type="checkbox" name="order_ids" value={id} checked={isChosen} aria-label={label} />
    </label>
  );
}
