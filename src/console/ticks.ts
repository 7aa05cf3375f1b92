import type { Chase } from '../domain/chases/chase.js';
import { isChaseId } from '../domain/proposals/ids.js';
import { withQuery } from './paths.js';
// The ticks of a decision form. Each is named after its investigation, so that one form can hold a sweep's batches.

import { ReasonError } from '../domain/common/reasons.js';
import { Priority } from '../domain/history/signs.js';
import type { Investigation } from '../domain/investigations/investigation.js';
import type { Report } from '../domain/reports/report.js';
import type { ShopVisit, Visit } from './visit.js';

export type Item = Report['items'][number];

export interface TickGroup {
  /** Names it in the form. */
  key: string;
  title: string;
  items: Item[];
}

export const groupingOf = ({ query }: Visit): 'priority' | 'fulfiller' =>
  query.group === 'fulfiller' ? 'fulfiller' : 'priority';

/** Most urgent first, or else largest first. Fulfillers with one order each share the last group. */
export function groupsOf(visit: Visit, workflowId: string, items: Item[]): TickGroup[] {
  const { signs } = visit.words;
  const byPriority = (): Omit<TickGroup, 'key'>[] =>
    Priority.options.map((priority) => ({
      title: `${signs.priorityTitle}: ${signs.priority[priority]}`,
      items: items.filter((item) => item.priority === priority),
    }));
  function byFulfiller(): Omit<TickGroup, 'key'>[] {
    const shared = [...new Set(items.flatMap(({ fulfiller }) => fulfiller ?? []))]
      .map((title) => ({ title, items: items.filter(({ fulfiller }) => fulfiller === title) }))
      .filter((group) => group.items.length > 1)
      .sort((a, b) => b.items.length - a.items.length);
    const rest = items.filter((item) => !shared.some(({ title }) => title === item.fulfiller));
    return [...shared, { title: visit.say.decide.otherFulfillers, items: rest }];
  }
  return (groupingOf(visit) === 'priority' ? byPriority() : byFulfiller())
    .filter((group) => group.items.length > 0)
    .map((group, place) => ({ ...group, key: `${workflowId} ${place}` }));
}

/**
 * At first, every order that is still overdue is ticked. Once the form has been sent it says which are, and a
 * button that ticks many at once, by its group's key or its investigation's id, has the last word.
 */
export function isTicked(
  { form, valuesOf }: Visit,
  workflowId: string,
  { key }: TickGroup,
  item: Item,
): boolean {
  if (form.tick === key || form.tick === workflowId) return !item.changed;
  if (form.untick === key || form.untick === workflowId) return false;
  return valuesOf('shown').includes(workflowId)
    ? valuesOf(workflowId).includes(item.order_id)
    : !item.changed;
}

/** For a person, approving and opening the tickets are one step. */
export async function decideFrom(
  { ask, form, valuesOf }: ShopVisit,
  workflow_id: string,
  decision: string | undefined,
): Promise<Investigation | Chase> {
  const ticked = decision === 'approve' ? valuesOf(workflow_id) : undefined;
  if (isChaseId(workflow_id)) {
    if (ticked?.length === 0) throw new ReasonError('VALIDATION_FAILED', { code: 'none_ticked' });
    return ask('decideChase', { workflow_id, decision, message_ids: ticked, note: form.note });
  }
  if (ticked?.length === 0) throw new ReasonError('VALIDATION_FAILED', { code: 'no_tick' });
  const decided = await ask('decide', { workflow_id, decision, order_ids: ticked, note: form.note });
  if (decided.status !== 'approved' || decided.auto_resume) return decided;
  return { ...(await ask('resume', { workflow_id })), already_decided: decided.already_decided };
}

export function pageAfter({ to }: ShopVisit, result: Investigation | Chase): string {
  const { workflow_id, request_pending, next_try_at, already_decided } = result;
  const done = already_decided ? 'repeated' : request_pending && !next_try_at ? 'pending' : undefined;
  return withQuery(isChaseId(workflow_id) ? to.chase(workflow_id) : to.investigation(workflow_id), { done });
}
