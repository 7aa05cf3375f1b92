import { type Command, Option } from 'commander';
import type { Output } from '../contract/index.js';
import { shortTime } from '../domain/common/time.js';
import { Rights } from '../domain/shops/people.js';
import { apiCommand, command, shopCommand } from './command.js';
import { table } from './output.js';

const rightsOption = (): Option =>
  new Option('--rights <rights>', 'an owner is both admin and approver')
    .choices(Rights.options)
    .makeOptionMandatory();

function renderPeople({ items, invitations }: Output<'listPeople'>): string {
  const rows = [
    ...items.map((person) => ({ ...person, state: person.login })),
    ...invitations.map((link) => ({ ...link, state: `has a link until ${shortTime(link.expires_at)} UTC` })),
  ].map(({ id, shop, rights, name, state }) => [id, shop ?? '(all)', rights, name, state]);
  return rows.length > 0
    ? table(['id', 'shop', 'rights', 'name', 'signs in as'], rows)
    : 'Nobody has joined yet.';
}

const KEEP_TOKENS = ['--keep-tokens', 'leave the tokens that they made in use'] as const;

function renderRemoved({ name, tokens_made }: Output<'removePerson'>): string {
  const tokens = tokens_made.map((token) => `${token.name} (${token.role})`).join(', ');
  return `Removed ${name}.${tokens && ` They had made these tokens, which stop unless --keep-tokens was given: ${tokens}.`}`;
}

export function addPeopleCommands(program: Command): void {
  const people = program.command('people').description('who can sign in to the console');
  shopCommand(people, 'list', 'list people, and open invitations').action(
    apiCommand('listPeople', 'admin', renderPeople),
  );
  shopCommand(people, 'invite', 'print a link by which a person joins; with no --shop, for every shop')
    .addOption(rightsOption())
    .option('--name <name>', 'decisions are recorded under this name')
    .action(apiCommand('invitePerson', 'admin', ({ url }) => url));
  command(people, 'withdraw <id>', "make an invitation's link void").action(
    apiCommand('withdrawInvitation', 'admin', () => 'The link is void.', 'id'),
  );
  command(people, 'reset <id>', 'print a link by which a person chooses a new password').action(
    apiCommand('resetPassword', 'admin', ({ url }) => url, 'id'),
  );
  command(people, 'set <id>', "change a person's rights")
    .option(...KEEP_TOKENS)
    .addOption(rightsOption())
    .action(apiCommand('setRights', 'admin', ({ name, rights }) => `${name} is now an ${rights}.`, 'id'));
  command(people, 'remove <id>', 'remove a person, and revoke the tokens that they made')
    .option(...KEEP_TOKENS)
    .action(apiCommand('removePerson', 'admin', renderRemoved, 'id'));
}
