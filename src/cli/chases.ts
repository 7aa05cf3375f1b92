import { randomUUID } from 'node:crypto';
import { type Command, Option } from 'commander';
import { allPages } from '../client/client.js';
import type { Output } from '../contract/index.js';
import { OWN_WAREHOUSE } from '../domain/chases/answer.js';
import type { Chase, Message } from '../domain/chases/chase.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { Language, plural } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { shopOfWorkflowId } from '../domain/proposals/ids.js';
import type { Status } from '../domain/proposals/status.js';
import { STATUSES } from '../domain/proposals/status.js';
import { CHASE_WORDS } from '../domain/words/chases.js';
import type { CommonOptions } from './command.js';
import { apiCommand, clientOf, collect, EXIT, parseNumber, shopCommand } from './command.js';
import { confirmed, say, show, table } from './output.js';
import { renderSignal } from './render.js';

const outcomeRows = (messages: Message[]): string =>
  table(
    ['message', 'fulfiller', 'orders', 'outcome', ''],
    messages.map(({ message_id, fulfiller, order_ids, outcome, detail }) => [
      message_id,
      fulfiller,
      order_ids.length,
      outcome,
      detail ?? '',
    ]),
  );

const wordForWord = ({ message_id, fulfiller, to, subject, text }: Message): string =>
  `── ${message_id}, to ${fulfiller} (${to ?? 'to copy by hand'})\nSubject: ${subject}\n\n${text}`;

const NEXT: Partial<Record<Status, (id: string) => string>> = {
  awaiting_approval: (id) => `Next: shipwatch approve ${id} (or reject)`,
  blocked: (id) => `To try the failed ones again: shipwatch resume ${id}`,
};

function renderChase({ workflow_id, status, messages, not_asked, error, criteria }: Chase): string {
  const forHand = messages.filter(({ outcome }) => outcome === 'to_copy' || outcome === 'unknown');
  const leftOut = Object.entries(not_asked ?? {}).flatMap(([why, count]) =>
    count > 0 ? `${count} ${why}` : [],
  );
  const parts = [
    ...(status === 'awaiting_approval' ? messages.filter(({ outcome }) => !outcome) : forHand).map(
      wordForWord,
    ),
    `${workflow_id} is ${status}.${leftOut.length > 0 ? ` Not asked about: ${leftOut.join(', ')}.` : ''}`,
    messages.some(({ outcome }) => outcome) && outcomeRows(messages),
    error && `${error.code}: ${error.detail}`,
    ...criteria.warnings.map((warning) => `Warning: ${warning}`),
    forHand.length > 0 &&
      `Once you have sent one, or know that it arrived: shipwatch message sent MESSAGE --shop ${criteria.shop}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

export function showChase(options: CommonOptions, chase: Chase): void {
  show(options, chase, renderChase);
  const next = chase.request_pending
    ? `Still working. See: shipwatch show ${chase.workflow_id}`
    : NEXT[chase.status]?.(chase.workflow_id);
  if (next && !options.json) say(next);
  if (chase.request_pending) process.exitCode = EXIT.couldNotRun;
  else if (chase.status === 'blocked' || chase.status === 'failed') process.exitCode = EXIT.no;
}

export interface ChaseOptions extends CommonOptions {
  signal?: boolean;
  yes?: boolean;
  note?: string;
  message?: string[];
  order?: string[];
  output?: string;
}

/** `show`, `approve`, `reject`, `resume` and `cancel`, for the id of a chase. */
export async function actOnChase(verb: string, workflow_id: string, options: ChaseOptions): Promise<void> {
  const { note, message: message_ids } = options;
  if (options.order || options.output)
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'A chase takes neither --order nor --output. Choose messages with --message.',
    );
  // Only a person is shown the links, which a message to copy needs.
  const role = verb === 'resume' || verb === 'cancel' ? 'agent' : 'approver';
  const client = clientOf({ ...options, shop: options.shop ?? shopOfWorkflowId(workflow_id) }, role);
  if (verb === 'resume' || verb === 'cancel')
    return showChase(options, await client(`${verb}Chase`, { workflow_id }));
  if (verb === 'reject')
    return showChase(options, await client('decideChase', { workflow_id, decision: 'reject', note }));

  const chase = await client('getChase', { workflow_id });
  if (verb === 'show' && !options.signal) return show(options, chase, renderChase);
  if (verb === 'show') {
    const signal = await client('prepareChaseSignal', { workflow_id, note, message_ids });
    const ways = [renderSignal(signal, 'approve'), renderSignal(signal, 'reject')];
    return show(options, { ...chase, signal }, () => [renderChase(chase), ...ways].join('\n\n'));
  }
  if (chase.status === 'investigating')
    throw new ShipwatchError(
      'WRONG_STATUS',
      'The messages are still being written. Try again in a few seconds.',
    );
  if (!options.yes && chase.status === 'awaiting_approval') {
    say(renderChase(chase));
    const count = message_ids?.length ?? chase.messages.filter(({ outcome }) => !outcome).length;
    if (!(await confirmed(`Send ${plural(count, 'message')}?`))) return;
  }
  showChase(options, await client('decideChase', { workflow_id, decision: 'approve', note, message_ids }));
}

async function start(
  options: CommonOptions & { requestId?: string; fulfiller?: string; order?: string[]; dueWithin?: string },
): Promise<void> {
  const { shop, fulfiller, order: order_ids, dueWithin: due_within } = options;
  const request_id = options.requestId ?? `cli-${randomUUID()}`;
  showChase(
    options,
    await clientOf(options, 'agent')('startChase', { shop, request_id, fulfiller, order_ids, due_within }),
  );
}

interface AnswerOptions extends CommonOptions {
  fulfiller?: string;
  shipsOn?: string;
  shipped?: string | true;
  cannotShip?: string | true;
}

async function answer(order_id: string, options: AnswerOptions): Promise<void> {
  const { shop, fulfiller, shipsOn: day, shipped, cannotShip } = options;
  if (!day && !shipped && !cannotShip)
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'Give --ships-on DAY, --shipped [TRACKING] or --cannot-ship [REASON].',
    );
  const recorded = await clientOf(options, 'approver')('recordAnswer', {
    shop,
    order_id,
    fulfiller,
    answer: day ? 'ships_on' : shipped ? 'shipped' : 'cannot_ship',
    day,
    tracking: shipped === true ? undefined : shipped,
    reason: cannotShip === true ? undefined : cannotShip,
  });
  show(options, recorded, ({ answers }) => answers.map(CHASE_WORDS.en.said).join('\n'));
}

const renderContacts = (items: Output<'setFulfiller'>[]): string =>
  table(
    ['fulfiller', 'e-mail', 'language', 'overdue now'],
    items.map(({ name, email, lang, open_late }) => [name, email, lang, open_late]),
  );

function addFulfillerCommands(fulfiller: Command): void {
  shopCommand(
    fulfiller,
    'set <name>',
    `set a fulfiller's address or language; lines that name none are "${OWN_WAREHOUSE}"`,
  )
    .option('--email <address>', 'where its messages go; none takes the address away', (value) =>
      value === 'none' ? '' : value,
    )
    .addOption(
      new Option('--lang <language>', "of its messages (default: the shop's)").choices(Language.options),
    )
    .action(async (name: string, options: CommonOptions & { email?: string; lang?: Language }) => {
      const { shop, email, lang } = options;
      const client = clientOf(options, 'admin');
      const unknown = await client('listFulfillers', { shop, fulfiller: name }).then(
        () => undefined,
        messageOf,
      );
      const contact = await client('setFulfiller', {
        shop,
        name,
        lang,
        email: email === '' ? null : email,
      });
      show(options, contact, () => renderContacts([contact]));
      if (unknown) say(`It is added as a new fulfiller, so check its spelling. ${unknown}`);
    });
  shopCommand(fulfiller, 'list', 'list fulfillers').action(async (options: CommonOptions) => {
    const items = await allPages((page) =>
      clientOf(options, 'agent')('listFulfillers', { shop: options.shop, ...page }),
    );
    show(options, { total: items.length, items }, () => renderContacts(items));
  });
}

function addMessageCommands(message: Command): void {
  shopCommand(message, 'list', 'list the latest messages')
    .option('--fulfiller <name>', 'only those to this one')
    .option('--for-hand', 'only those that a person has still to copy or settle')
    .option('--limit <n>', 'at most so many', parseNumber, 100)
    .action(
      apiCommand('listMessages', 'approver', ({ items }) =>
        items.length > 0 ? outcomeRows(items) : 'No messages.',
      ),
    );
  shopCommand(message, 'sent <message>', 'say that you have sent it by hand, or that it did arrive').action(
    apiCommand('markMessageSent', 'approver', (sent) => outcomeRows([sent]), 'message_id'),
  );
  shopCommand(message, 'revoke-link <message>', 'stop its link from working').action(
    apiCommand('revokeMessageLink', 'approver', () => 'Its link no longer works.', 'message_id'),
  );
}

export function addChaseCommands(program: Command): void {
  shopCommand(program, 'chase', 'write to each late fulfiller, and ask for approval')
    .option('--fulfiller <name>', 'only this one')
    .option('--order <id>', 'only this order (repeatable)', collect)
    .option('--due-within <time>', 'also what falls due within so long, such as 24h')
    .option('--request-id <id>', 'repeat an earlier request instead of starting a new one')
    .action(start);
  shopCommand(program, 'chases', 'list the latest chases')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .action(
      apiCommand('listChases', 'agent', ({ items }) => {
        const rows = items.map((each) => [
          each.workflow_id,
          each.status,
          each.message_count,
          shortTime(each.created_at),
        ]);
        return rows.length > 0 ? table(['id', 'status', 'messages', 'started'], rows) : 'No chases.';
      }),
    );
  shopCommand(program, 'answer <order>', 'record what a fulfiller said by phone or chat')
    .option('--fulfiller <name>', 'who said it, where the order has several')
    .addOption(new Option('--ships-on <day>', 'such as 2026-10-14').conflicts(['shipped', 'cannotShip']))
    .addOption(new Option('--shipped [tracking]', 'it has shipped').conflicts('cannotShip'))
    .option('--cannot-ship [reason]', 'it cannot ship')
    .action(answer);
  addMessageCommands(program.command('message').description('messages to fulfillers'));
  addFulfillerCommands(
    program.command('fulfiller').description('sellers and warehouses, and how to reach them'),
  );
}
