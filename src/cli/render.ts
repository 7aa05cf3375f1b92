import type { Client } from '../client/client.js';
import type { Output } from '../contract/index.js';
import type { Language } from '../domain/common/text.js';
import type { Investigation } from '../domain/investigations/investigation.js';
import type { Verdict } from '../domain/proposals/decision.js';
import { verificationLines } from '../domain/reports/markdown.js';
import { en } from '../domain/words/en.js';
import { table } from './output.js';

/** The report in Markdown, in the shop's language unless another is asked for. */
export async function renderInvestigation(
  client: Client,
  { workflow_id }: { workflow_id: string },
  lang?: Language,
): Promise<string> {
  return new TextDecoder().decode((await client('downloadReport', { workflow_id, lang })).bytes);
}

const settleHint = (shop: string): string =>
  `For an unknown one, look on the desk, then: shipwatch settle ORDER --shop ${shop} --found ID (or --send-again)`;

export function renderOutcomes({
  workflow_id,
  status,
  tickets,
  error,
  verification,
  criteria,
}: Investigation): string {
  const rows = tickets.map(({ order_id, ticket_id, outcome, detail, url }) => [
    order_id,
    ticket_id,
    outcome,
    detail ?? url ?? '',
  ]);
  return [
    `${workflow_id} is ${status}.`,
    ...(rows.length > 0 ? [table(['order', 'ticket', 'outcome', ''], rows)] : []),
    ...(verification ? [`Page check: ${verificationLines(verification, en).join('\n  ')}`] : []),
    ...(error ? [`${error.code}: ${error.detail}`] : []),
    ...(tickets.some(({ outcome }) => outcome === 'unknown') ? [settleHint(criteria.shop)] : []),
  ].join('\n');
}

/** What a person at a terminal does next. An agent is told through `next_step`. */
export function nextCommand({
  workflow_id,
  status,
  auto_resume,
}: Pick<Investigation, 'workflow_id' | 'status' | 'auto_resume'>): string | undefined {
  if (status === 'awaiting_approval') return `Next: shipwatch approve ${workflow_id} (or reject)`;
  if (status === 'blocked' || (status === 'approved' && !auto_resume))
    return `Next: shipwatch resume ${workflow_id}`;
  if (status === 'unverified') return `To look again: shipwatch verify ${workflow_id}`;
  if (['investigating', 'approved', 'ticketing'].includes(status))
    return `Still working. See: shipwatch show ${workflow_id}`;
  return undefined;
}

export function renderSignal(signal: Output<'prepareSignal'>, verdict: Verdict): string {
  const { input, command } = signal[verdict];
  return [
    `In the Temporal UI, choose More Actions, then Send a Signal, named decide, with this data to ${verdict}:`,
    ...(signal.temporal_ui ? [`  ${signal.temporal_ui}`] : []),
    `  ${JSON.stringify(input)}`,
    '',
    `With the temporal command, to ${verdict}:`,
    `  ${command}`,
  ].join('\n');
}
