import { type Command, Option } from 'commander';
import { allPages } from '../client/client.js';
import type { Asked, Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { shortTime } from '../domain/common/time.js';
import { Cause, Ticket, TicketSort } from '../domain/tickets/ticket.js';
import { CHASE_WORDS } from '../domain/words/chases.js';
import { apiCommand, type CommonOptions, clientOf, shopCommand } from './command.js';
import { showResult } from './investigations.js';
import { endingOf, saveAs, show, table } from './output.js';

/** A person closes a ticket, and only its order's leaving resolves it. */
function statusText({ status, cause }: { status: string; cause?: string | null }): string {
  return cause ? `closed (${cause}), ${status === 'open' ? 'still unshipped' : status}` : status;
}

type ListOptions = CommonOptions &
  Pick<Asked<'listTickets'>, 'status' | 'owner' | 'search' | 'fulfiller' | 'sort'> & { output?: string };

async function list(options: ListOptions): Promise<void> {
  const { shop, status, owner, search, fulfiller, sort, output } = options;
  const [client, filter] = [clientOf(options, 'agent'), { shop, status, owner, search, fulfiller, sort }];
  if (output)
    return saveAs(
      options,
      output,
      await client('downloadTickets', { ...filter, format: endingOf(output, ['csv', 'xlsx']) }),
    );
  const items = await allPages((page) => client('listTickets', { ...filter, ...page }));
  const rows = items.map((item) => [
    item.ticket_id,
    statusText(item),
    item.owner ?? '',
    item.approver,
    shortTime(item.created_at),
    item.fulfillers.join(', '),
    item.last_word && CHASE_WORDS.en.inShort(item.last_word),
    item.next_at && shortTime(item.next_at),
    item.url ?? '',
  ]);
  show(options, { total: items.length, items }, () =>
    rows.length > 0
      ? table(['ticket', 'status', 'owner', 'approver', 'opened', 'fulfiller', 'said', 'next', ''], rows)
      : 'No tickets.',
  );
}

async function settle(
  order_id: string,
  options: CommonOptions & { found?: string; sendAgain?: boolean },
): Promise<void> {
  const { shop, found, sendAgain } = options;
  if (!found === !sendAgain)
    throw new ShipwatchError('VALIDATION_FAILED', 'Look on the desk, then give --found ID or --send-again.');
  const asked = { shop, order_id, on_desk: !sendAgain, external_id: found };
  showResult(options, await clientOf(options, 'approver')('settleTicket', asked));
}

function renderTicket({
  ticket_id,
  status,
  owner,
  cause,
  events,
  answers,
  next_at,
}: Output<'getTicket'>): string {
  const head = `${ticket_id}: ${statusText({ status, cause })}. Owner: ${owner ?? 'nobody'}.${next_at ? ` Next date: ${shortTime(next_at)}.` : ''}${answers.map((answer) => `\n${CHASE_WORDS.en.said(answer)}`).join('')}`;
  const rows = events.map((event) => [
    shortTime(event.at),
    event.by_agent ? `${event.actor} (an agent)` : event.actor,
    event.kind,
    [event.owner, event.cause, event.raised_for, event.note].filter(Boolean).join(': '),
  ]);
  return rows.length > 0 ? `${head}\n\n${table(['when', 'who', 'what', ''], rows)}` : head;
}

function addLifeCommands(ticket: Command): void {
  shopCommand(ticket, 'show <order>', "an order's ticket, with all that has happened to it").action(
    apiCommand('getTicket', 'agent', renderTicket, 'order_id'),
  );
  shopCommand(ticket, 'assign <order> [owner]', 'give it an owner, or take its owner off').action(
    apiCommand('assignTicket', 'approver', renderTicket, 'order_id', 'owner'),
  );
  shopCommand(ticket, 'note <order> <note>', 'add a note').action(
    apiCommand('noteTicket', 'approver', renderTicket, 'order_id', 'note'),
  );
  shopCommand(ticket, 'close <order>', 'close it')
    .addOption(
      new Option('--cause <cause>', 'what the cause turned out to be')
        .choices(Cause.options)
        .makeOptionMandatory(),
    )
    .option('--note <text>', 'a last note')
    .action(apiCommand('closeTicket', 'approver', renderTicket, 'order_id'));
  shopCommand(ticket, 'reopen <order>', 'reopen it').action(
    apiCommand('reopenTicket', 'approver', renderTicket, 'order_id'),
  );
}

export function addTicketCommands(program: Command): void {
  shopCommand(program, 'tickets', 'list tickets')
    .addOption(
      new Option('--status <status>', 'only those with this status').choices(Ticket.shape.status.options),
    )
    .option('--owner <name>', 'only those of this owner')
    .option('--search <text>', 'a part of the id')
    .option('--fulfiller <name>', 'only those that it is late with')
    .addOption(new Option('--sort <by>', 'the order of the list').choices(TicketSort.options))
    .option('--output <file>', 'write them to a .csv or .xlsx file')
    .action(list);
  addLifeCommands(program.command('ticket').description("one ticket's owner, notes and closing"));
  shopCommand(program, 'settle <order>', "say whether the desk has an order's ticket that is in doubt")
    .option('--found <id>', 'it is there, with this id')
    .option('--send-again', 'it is not there: send it again, if it is still wanted')
    .action(settle);
}
