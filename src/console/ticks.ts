import { z } from 'zod';
import type { Chase, Message } from '../domain/chases/chase.js';
import { isChaseId } from '../domain/proposals/ids.js';
import { parseJson } from './forms.js';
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

const Ids = z.array(z.string()).catch([]);

/** What the form that was sent leaves unticked in a proposal: on its own page, and on the pages before it. */
export function untickedIn({ form, valuesOf }: Visit, workflowId: string): string[] {
  const listed = (field: string): string[] => Ids.parse(parseJson(form[`${field} ${workflowId}`]));
  const ticked = new Set(valuesOf(workflowId));
  return [...listed('unticked'), ...listed('drawn').filter((id) => !ticked.has(id))];
}

/**
 * At first, every order that is still overdue is ticked. Once the form has been sent it says which are, and a
 * button that ticks many at once, by its group's key or its investigation's id, has the last word.
 */
export function tickedAmong(visit: Visit, workflowId: string, { key, items }: TickGroup): Item[] {
  const { tick, untick } = visit.form;
  if (untick === key || untick === workflowId) return [];
  const unticked = tick === key || tick === workflowId ? [] : untickedIn(visit, workflowId);
  return items.filter(({ order_id, changed }) => !changed && !unticked.includes(order_id));
}

/** The messages that a person decides on. */
export const askedIn = ({ messages }: Chase): Message[] =>
  messages.filter(({ reason }) => reason !== 'replaced');

/** Undefined means all. Where the page drew only a part, a row that it left out is ticked unless the form says not. */
async function tickedIn(visit: ShopVisit, workflow_id: string): Promise<string[] | undefined> {
  const { ask, valuesOf } = visit;
  if (!valuesOf('in_part').includes(workflow_id)) return valuesOf(workflow_id);
  const unticked = new Set(untickedIn(visit, workflow_id));
  if (unticked.size === 0) return undefined;
  const ids = isChaseId(workflow_id)
    ? askedIn(await ask('getChase', { workflow_id })).map(({ message_id }) => message_id)
    : (await ask('getInvestigation', { workflow_id })).report?.items.map(({ order_id }) => order_id);
  return (ids ?? []).filter((id) => !unticked.has(id));
}

/** For a person, approving and opening the tickets are one step. */
export async function decideFrom(
  visit: ShopVisit,
  workflow_id: string,
  decision: string | undefined,
): Promise<Investigation | Chase> {
  const { ask, form } = visit;
  const ticked = decision === 'approve' ? await tickedIn(visit, workflow_id) : undefined;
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
