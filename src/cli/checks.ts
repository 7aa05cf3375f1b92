import { type Command, InvalidArgumentError } from 'commander';
import { untilChecked } from '../client/page-checks.js';
import { messageOf } from '../domain/common/errors.js';
import { shellWord } from '../domain/common/text.js';
import type { StorageState } from '../domain/page-checks/storage-state.js';
import type { CheckTest } from '../domain/page-checks/verification.js';
import type { NewCheck } from '../runtime/page-checks/new-check.js';
import { clientOf, collect, EXIT, environmentOf, shopCommand, shopFlag } from './command.js';
import { ask, say, show, table } from './output.js';
import { intendedOf, type RoleOptions, readState, withRole } from './pages.js';

interface NewOptions extends RoleOptions, Omit<NewCheck, 'name' | 'expected' | 'session'> {
  expect: string[];
  state?: string;
  login?: boolean;
}

const STEP_WORDS = {
  as_written: 'passes as written',
  wrong_value: 'fails with a wrong value',
  wrong_id: 'fails with a wrong id',
};

function parsePage(value: string): string {
  if (URL.canParse(value) && /^https?:/i.test(value)) return value;
  throw new InvalidArgumentError('It must be an http or https address.');
}

async function sessionOf(options: NewOptions): Promise<StorageState | null> {
  if (options.state) return readState(options.state);
  if (!options.login) return null;
  const { signInInWindow } = await import('../runtime/page-checks/chromium.js');
  return signInInWindow(environmentOf(options), options.url, () =>
    ask('Sign in in the window, then press Enter here.', '--state FILE'),
  );
}

async function writeCheck(name: string, options: NewOptions): Promise<void> {
  const expected = intendedOf(options.expect, '--expect');
  const session = await sessionOf(options);
  const { newCheck } = await import('../runtime/page-checks/new-check.js');
  const { site, entries, yaml, file } = await newCheck(environmentOf(options), {
    ...options,
    name,
    expected,
    session,
  });
  show(options, { ...entries, file }, () => yaml);
  if (!file) return say('\nAdd this to shipwatch.yaml, or run again with --save.');
  const shop = shopFlag(options);
  if (session) {
    await clientOf(options, options.role)('saveSession', { shop: options.shop, site, state: session }).then(
      () => say(`\nThe sign-in is saved for the ${options.role} token.`),
      (error) =>
        say(
          `\nThe sign-in was not saved: ${messageOf(error)} Run \`shipwatch session login ${shellWord(site)}${shop}\`.`,
        ),
    );
  }
  say(
    `\nSaved in ${file}. Prove it with \`shipwatch check test ${shellWord(name)} ${shellWord(options.id)}${shop}\`.`,
  );
}

function renderTest({ steps }: CheckTest): string {
  return steps
    .map(({ ok, step, detail }) => `${ok ? 'ok  ' : 'FAIL'}  ${STEP_WORDS[step]}: ${detail}`)
    .join('\n');
}

async function testCheck(
  action: string,
  business_id: string,
  options: RoleOptions & { intended?: string[]; wrongId?: string },
): Promise<void> {
  const intended = options.intended && intendedOf(options.intended);
  const asked = { shop: options.shop, action, business_id, intended, wrong_id: options.wrongId };
  const client = clientOf(options, options.role);
  const result = await untilChecked(
    (check_id) => client('testCheck', { ...asked, check_id }),
    () => say('Still looking…'),
  );
  show(options, result, renderTest);
  if (!result.passed) process.exitCode = EXIT.no;
}

async function listChecks(options: RoleOptions): Promise<void> {
  const listed = await clientOf(options, options.role)('listChecks', { shop: options.shop });
  const rows = listed.items.map(({ name, site, values, after }) => [
    name,
    site,
    values.join(', '),
    after?.tool,
  ]);
  show(options, listed, () =>
    rows.length > 0
      ? table(['check', 'site', 'values', 'after'], rows)
      : 'No checks. Write one with `shipwatch check new`.',
  );
  if (!listed.warning) return;
  say(`Warning: ${listed.warning}`);
  process.exitCode = EXIT.no;
}

export function addCheckCommands(program: Command): void {
  const check = program.command('check').description('write, test and list page checks');
  withRole(
    shopCommand(check, 'new <name>', 'write a check from a page that shows the right values now'),
    'agent',
  )
    .requiredOption('--url <page>', "one record's page", parsePage)
    .requiredOption('--id <id>', "that record's id")
    .requiredOption('--expect <name=value>', 'a value that the page shows (repeatable)', collect)
    .option('--site <name>', "the site's name (default: the one with this origin, or its host)")
    .option('--login', 'open a window to sign in first')
    .option('--state <file>', 'sign in with a Playwright storage-state file')
    .option('--trust-post <path>', 'a POST that you know only reads (repeatable)', collect)
    .option('--trust-socket <path>', 'a WebSocket that you know only reads (repeatable)', collect)
    .option(
      '--ignore <what>',
      "a path that the page does not need, or a word of a site's `ignore` (repeatable)",
      collect,
    )
    .option('--save', 'add it to shipwatch.yaml')
    .action(writeCheck);
  withRole(shopCommand(check, 'test <name> <id>', 'run a check, and prove that it can fail'), 'agent')
    .option('--intended <name=value>', "what the page shows now (default: the check's example)", collect)
    .option('--wrong-id <id>', 'an id for which it must fail (default: one that does not exist)')
    .action(testCheck);
  withRole(shopCommand(check, 'list', 'list the checks that the server has'), 'agent').action(listChecks);
}
