import { readFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import type { Client } from '../client/client.js';
import { untilChecked } from '../client/page-checks.js';
import type { Output } from '../contract/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { StorageState } from '../domain/page-checks/storage-state.js';
import { verificationLines } from '../domain/reports/markdown.js';
import { Role } from '../domain/shops/access.js';
import { en } from '../domain/words/en.js';
import {
  type CommonOptions,
  clientOf,
  collect,
  EXIT,
  environmentOf,
  shopCommand,
  shopFlag,
} from './command.js';
import { clientFor, showResult } from './investigations.js';
import { ask, say, show, table } from './output.js';

export interface RoleOptions extends CommonOptions {
  role: Role;
}

export function withRole(command: Command, byDefault: Role): Command {
  return command.addOption(
    new Option('--role <role>', 'which of the local tokens to use').choices(Role.options).default(byDefault),
  );
}

export function intendedOf(pairs: string[], flag = '--intended'): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (name === undefined || value === undefined)
        throw new ShipwatchError('VALIDATION_FAILED', `${flag} takes NAME=VALUE, such as price=79.`);
      return [name, value];
    }),
  );
}

async function verify(
  action: string,
  business_id: string | undefined,
  options: RoleOptions & { intended?: string[] },
): Promise<void> {
  if (business_id === undefined) {
    return showResult(
      options,
      await clientFor(action, options, options.role)('verifyInvestigation', { workflow_id: action }),
    );
  }
  const intended = options.intended && intendedOf(options.intended);
  const asked = { shop: options.shop, action, business_id, intended };
  const client = clientOf(options, options.role);
  const verification = await untilChecked(
    (check_id) => client('verifyAction', { ...asked, check_id }),
    () => say('Still looking…'),
  );
  if (verification.warning) say(`Warning: ${verification.warning}`);
  show(options, verification, () => verificationLines(verification, en).join('\n'));
  if (!verification.passed) process.exitCode = EXIT.no;
}

export async function readState(path: string): Promise<StorageState> {
  try {
    return StorageState.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    // A parser's message may quote the cookies.
    const cause =
      error instanceof Error && 'code' in error ? messageOf(error) : 'it is not JSON with a list of cookies';
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `${path} is not a Playwright storage-state file: ${cause}.`,
    );
  }
}

async function signIn(client: Client, site: string, options: CommonOptions): Promise<StorageState> {
  const { items } = await client('listSites', { shop: options.shop });
  const url = items.find((item) => item.site === site)?.sign_in_url;
  if (!url)
    throw new ShipwatchError(
      'UNKNOWN_SITE',
      `No site is named ${site}. \`shipwatch session list${shopFlag(options)}\` shows them.`,
    );
  const { signInInWindow } = await import('../runtime/page-checks/chromium.js');
  return signInInWindow(environmentOf(options), url, () =>
    ask('Sign in in the window, then press Enter here.', '--state FILE'),
  );
}

function renderSites(sites: Output<'saveSession'>[]): string {
  const rows = sites.map(({ site, needs_session, session }) => [
    site,
    session ? `saved ${session.saved_at}` : needs_session ? 'none' : 'not needed',
    session?.user_name,
  ]);
  return rows.length > 0
    ? table(['site', 'sign-in', 'user'], rows)
    : 'No sites. Add them under `sites` in shipwatch.yaml.';
}

function addSessionCommands(sessions: Command): void {
  withRole(shopCommand(sessions, 'login <site>', "sign in to a site, for this token's page checks"), 'agent')
    .option('--state <file>', 'take a Playwright storage-state file instead of opening a window')
    .option('--user <name>', "the name that the site shows for you; another user's then fails a check")
    .action(async (site: string, options: RoleOptions & { state?: string; user?: string }) => {
      const client = clientOf(options, options.role);
      const state = options.state ? await readState(options.state) : await signIn(client, site, options);
      show(
        options,
        await client('saveSession', { shop: options.shop, site, state, user_name: options.user }),
        (saved) => renderSites([saved]),
      );
    });
  withRole(shopCommand(sessions, 'list', "list the sites, with this token's sign-ins"), 'agent').action(
    async (options: RoleOptions) => {
      show(options, await clientOf(options, options.role)('listSites', { shop: options.shop }), ({ items }) =>
        renderSites(items),
      );
    },
  );
  withRole(shopCommand(sessions, 'logout <site>', 'forget a sign-in'), 'agent').action(
    async (site: string, options: RoleOptions) => {
      show(
        options,
        await clientOf(options, options.role)('removeSession', { shop: options.shop, site }),
        (info) => renderSites([info]),
      );
    },
  );
}

export function addPageCommands(program: Command): void {
  withRole(
    shopCommand(
      program,
      'verify <action-or-investigation> [business-id]',
      "run a page check, or look at an investigation's tickets again",
    ),
    'agent',
  )
    .option('--intended <name=value>', 'what the user asked for (repeatable)', collect)
    .action(verify);
  addSessionCommands(program.command('session').description('saved sign-ins for page checks'));
  withRole(
    shopCommand(program, 'console', 'print a link that signs in to the console once'),
    'approver',
  ).action(async (options: RoleOptions) => {
    show(options, await clientOf(options, options.role)('createConsoleLink', {}), ({ url }) => url);
  });
}
