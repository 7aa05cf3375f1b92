import { randomUUID } from 'node:crypto';
import { type Command, Option } from 'commander';
import { allPages, type Client } from '../client/client.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { Language, plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { type Investigation, StatusRefusal } from '../domain/investigations/investigation.js';
import { isChaseId, shopOfWorkflowId } from '../domain/proposals/ids.js';
import { STATUSES, type Status } from '../domain/proposals/status.js';
import type { Role } from '../domain/shops/access.js';
import { en } from '../domain/words/en.js';
import type { ChaseOptions } from './chases.js';
import { actOnChase } from './chases.js';
import { type CommonOptions, clientOf, collect, EXIT, shopCommand, shopFlag } from './command.js';
import { type PeriodOptions, periodFrom, withPeriod } from './orders.js';
import { confirmed, endingOf, saveAs, say, show, table } from './output.js';
import { nextCommand, renderInvestigation, renderOutcomes, renderSignal } from './render.js';

/** An id names its shop, so these commands need no --shop. */
export function clientFor(id: string, options: CommonOptions, role: Role): Client {
  const shop = options.shop ?? shopOfWorkflowId(id);
  if (!shop) {
    throw new ShipwatchError(
      'NOT_FOUND',
      `"${id}" is not an investigation's id. \`shipwatch list${shopFlag(options)}\` shows them.`,
    );
  }
  const client = clientOf({ ...options, shop }, role);
  return (...call) => client(...call).catch((error: unknown) => refuseToPerson(error, id));
}

/** The API advises an agent, and names its tools. A person is given a command instead. */
function refuseToPerson(error: unknown, workflow_id: string): never {
  const refusal = error instanceof ShipwatchError && StatusRefusal.safeParse(error.extra).data;
  if (!refusal) throw error;
  const next = nextCommand({ ...refusal, workflow_id, status: refusal.investigation_status });
  throw new ShipwatchError(error.code, `${refusal.cause} ${next ?? ''}`.trim(), error.extra);
}

export function showResult(
  options: CommonOptions,
  investigation: Investigation,
  text = renderOutcomes(investigation),
): void {
  const { workflow_id, request_pending, next_try_at, error, already_decided, decision } = investigation;
  if (already_decided && decision) say(en.report.alreadyDecided(decision.approver));
  // While a request is pending, what the investigation shows, such as an earlier page check, is not its answer.
  const pending = `Accepted, but not carried out yet. ${next_try_at ? `${error?.detail} ` : ''}See: shipwatch show ${workflow_id}`;
  show(options, investigation, () => (request_pending ? pending : text));
  if (request_pending) {
    process.exitCode = EXIT.couldNotRun;
    return;
  }
  const next = nextCommand(investigation);
  if (next && !options.json) say(next);
  if (['blocked', 'unverified', 'failed'].includes(investigation.status)) process.exitCode = EXIT.no;
}

async function investigate(
  options: CommonOptions & PeriodOptions & { requestId?: string; autoResume?: boolean },
): Promise<void> {
  const client = clientOf(options, 'agent');
  const request_id = options.requestId ?? `cli-${randomUUID()}`;
  if (!options.requestId) say(`If this is cut off, repeat it with --request-id ${request_id}`);
  const started = await client('startInvestigation', {
    shop: options.shop,
    request_id,
    ...periodFrom(options),
    auto_resume: options.autoResume,
  });
  showResult(options, started, await renderInvestigation(client, started));
}

interface ShowOptions extends CommonOptions {
  signal?: boolean;
  order?: string[];
  note?: string;
  lang?: Language;
  output?: string;
}

async function showOne(workflow_id: string, options: ShowOptions): Promise<void> {
  const { lang, output } = options;
  const client = clientFor(workflow_id, options, options.signal ? 'approver' : 'agent');
  if (output) {
    const ending = endingOf(output, ['md', 'csv', 'xlsx']);
    const format = ending === 'md' ? 'markdown' : ending;
    return saveAs(options, output, await client('downloadReport', { workflow_id, lang, format }));
  }
  const investigation = await client('getInvestigation', { workflow_id, lang });
  const signal = options.signal
    ? await client('prepareSignal', { workflow_id, order_ids: options.order, note: options.note })
    : undefined;
  const report = await renderInvestigation(client, investigation, lang);
  const ways = signal ? [renderSignal(signal, 'approve'), renderSignal(signal, 'reject')] : [];
  show(options, { ...investigation, signal }, () => [report, ...ways].join('\n\n'));
}

/** Asks only where the answer would decide. Once there is a decision, the API tells of it. */
async function isConfirmed(client: Client, workflow_id: string, orderIds?: string[]): Promise<boolean> {
  const { status, order_count } = await client('getInvestigation', { workflow_id });
  // Were it built while the person reads, they would approve a report that they never saw.
  if (status === 'investigating')
    throw new ShipwatchError('WRONG_STATUS', 'The report is still being built. Try again in a few seconds.');
  if (status !== 'awaiting_approval') return true;
  say(await renderInvestigation(client, { workflow_id }));
  const orders = orderIds?.join(', ') ?? plural(order_count ?? 0, 'order');
  return confirmed(`Approve tickets for ${orders}?`);
}

async function approve(
  workflow_id: string,
  options: CommonOptions & { yes?: boolean; note?: string; order?: string[] },
): Promise<void> {
  const client = clientFor(workflow_id, options, 'approver');
  if (!options.yes && !(await isConfirmed(client, workflow_id, options.order))) return;
  showResult(
    options,
    await client('decide', {
      workflow_id,
      decision: 'approve',
      note: options.note,
      order_ids: options.order,
    }),
  );
}

async function list(options: CommonOptions & { status?: Status }): Promise<void> {
  const client = clientOf(options, 'agent');
  const asked = { shop: options.shop, status: options.status };
  const items = await allPages((page) => client('listInvestigations', { ...asked, ...page }));
  const { temporal_inbox } = await client('listInvestigations', { ...asked, limit: 1 });
  const rows = items.map((item) => [
    item.workflow_id,
    item.status,
    item.order_count,
    shortTime(item.created_at),
    item.error?.detail ?? '',
  ]);
  show(options, { total: items.length, items, temporal_inbox }, () =>
    [
      rows.length > 0 ? table(['id', 'status', 'orders', 'started', ''], rows) : 'No investigations.',
      ...(temporal_inbox ? [`What awaits approval, in the Temporal UI:\n  ${temporal_inbox}`] : []),
    ].join('\n\n'),
  );
}

/** These commands take the id of a chase too. */
function orChase<Options extends ChaseOptions>(
  verb: string,
  action: (id: string, options: Options) => Promise<void>,
) {
  return (id: string, options: Options): Promise<void> => {
    if (isChaseId(id)) return actOnChase(verb, id, options);
    if (options.message)
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        '--message goes with a chase. Choose orders with --order.',
      );
    return action(id, options);
  };
}

export function addInvestigationCommands(program: Command): void {
  withPeriod(shopCommand(program, 'investigate', 'build a report on overdue orders, and ask for approval'))
    .option('--request-id <id>', 'repeat an earlier request instead of starting a new one')
    .option('--auto-resume', 'open the tickets as soon as it is approved')
    .action(investigate);
  shopCommand(program, 'list', 'list investigations')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .action(list);
  shopCommand(program, 'show <id>', 'show an investigation or a chase')
    .option('--signal', 'also print the signed Temporal signals that approve or reject it')
    .addOption(
      new Option('--order <id>', 'as --signal, to approve only this order (repeatable)')
        .argParser(collect)
        .implies({ signal: true }),
    )
    .addOption(
      new Option('--note <text>', 'as --signal, with this note signed in it').implies({ signal: true }),
    )
    .addOption(new Option('--lang <language>', "instead of the shop's language").choices(Language.options))
    .addOption(
      new Option('--output <file>', 'write the report to a .md, .csv or .xlsx file').conflicts([
        'signal',
        'order',
      ]),
    )
    .addOption(
      new Option('--message <id>', 'as --order, for a chase').argParser(collect).implies({ signal: true }),
    )
    .action(orChase('show', showOne));
  shopCommand(program, 'approve <id>', 'show the report or the messages, ask, and approve')
    .option('--order <id>', 'approve only this order (repeatable)', collect)
    .option('--note <text>', 'a note for the record')
    .option('-y, --yes', 'do not ask')
    .option('--message <id>', 'of a chase, approve only this message (repeatable)', collect)
    .action(orChase('approve', approve));
  shopCommand(program, 'reject <id>', 'reject it: nothing is opened or sent')
    .option('--note <text>', 'a note for the record')
    .option('-y, --yes', 'accepted for scripts; reject never asks')
    .action(
      orChase('reject', async (workflow_id, options) => {
        const client = clientFor(workflow_id, options, 'approver');
        showResult(options, await client('decide', { workflow_id, decision: 'reject', note: options.note }));
      }),
    );
  for (const [name, description] of [
    ['resume', 'open the approved tickets, or try failed messages again'],
    ['cancel', 'cancel it, unless it is sending'],
  ] as const) {
    shopCommand(program, `${name} <id>`, description).action(
      orChase(name, async (workflow_id, options) => {
        showResult(options, await clientFor(workflow_id, options, 'agent')(name, { workflow_id }));
      }),
    );
  }
}
