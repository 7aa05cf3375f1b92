import type { Command } from 'commander';
import type { Client } from '../client/client.js';
import { readLocalServer } from '../client/local.js';
import type { Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { parseInput } from '../domain/common/text.js';
import { TimeZone } from '../domain/common/time.js';
import type { ImportSummary } from '../domain/imports/import-summary.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { type RuleOptions, rulesFrom, withRules } from './admin.js';
import { clientOf, environmentOf, parsePort, shopCommand } from './command.js';
import { renderRecommendation } from './history.js';
import { type ImportOptions, importFile, renderImport, requireFile, withImportOptions } from './imports.js';
import { runUntilStopped, withLifetime } from './lifetime.js';
import { mcpLaunch } from './mcp.js';
import { allOverdue, renderOverdue } from './orders.js';
import { ask, say, show } from './output.js';

type SetupOptions = RuleOptions & ImportOptions & { shop: string; port: number };

const ORDERS_SHOWN = 15;

const machineZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

async function askForZone(): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  return (await ask(`The shop's time zone [${machineZone()}]:`, '--tz')) || machineZone();
}

/** Tries every file first, so that a bad one leaves no shop behind, nor half of the files. */
async function tryFiles(
  admin: Client,
  files: string[],
  options: SetupOptions,
  trialTz?: string,
): Promise<ImportSummary[]> {
  const summaries = [];
  for (const [index, file] of files.entries()) {
    const trial = { ...options, complete: index === 0 ? options.complete : undefined, dryRun: true, trialTz };
    const summary = await importFile(admin, file, trial).catch((error: unknown) => {
      say(`${file} was refused, so nothing has been changed.`);
      throw error;
    });
    summaries.push(summary);
  }
  return summaries;
}

async function ensureShop(
  admin: Client,
  files: string[],
  options: SetupOptions,
  exists: boolean,
): Promise<Output<'addShop'>> {
  const rules = rulesFrom(options);
  if (exists) {
    say(`Adding to the existing shop ${options.shop}. For another shop, give --shop.`);
    await tryFiles(admin, files, options);
    return admin('setShop', { shop: options.shop, ...rules });
  }
  const given = options.tz ?? (await askForZone());
  const time_zone = parseInput(TimeZone, given ?? machineZone());
  const tried = await tryFiles(admin, files, options, time_zone);
  if (!given && tried.some(({ has_local_times }) => has_local_times))
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `These files have times with no offset, so the zone decides what is late. Give the shop's, such as --tz ${time_zone}. Nothing has been changed.`,
    );
  if (!given) say(`Shop ${options.shop} has this machine's time zone, ${time_zone}. For another, give --tz.`);
  return admin('addShop', { id: options.shop, ...rules, time_zone });
}

/** A shop that was there before keeps its rule, and so does one whose owner has given a flag about ship-by dates. */
async function useLineDeadlines(
  admin: Client,
  shop: Output<'addShop'>,
  options: SetupOptions,
  isNew: boolean,
): Promise<Output<'addShop'>> {
  if (shop.line_ship_by || options.lineShipBy === false || options.shipBy === false) return shop;
  if (!isNew) {
    say(`The lines have ship-by dates. To go by them: shipwatch shop set ${shop.id} --line-ship-by`);
    return shop;
  }
  say(
    `The lines have ship-by dates, so --line-ship-by is on: an order is due at the earliest of its unshipped lines. To undo that: shipwatch shop set ${shop.id} --no-line-ship-by`,
  );
  return admin('setShop', { shop: shop.id, line_ship_by: true });
}

function datesItsLines({ columns }: ImportSummary): boolean {
  const has = (name: string): boolean =>
    columns.some(({ field, example }) => field === name && example !== null);
  return has('ship_by') && has('sku');
}

async function setUp(files: string[], options: SetupOptions): Promise<void> {
  const admin = clientOf(options, 'admin');
  const exists = (await admin('listShops', {})).items.some(({ id }) => id === options.shop);
  let shop = await ensureShop(admin, files, options, exists);
  const imports = [];
  for (const [index, file] of files.entries()) {
    const summary = await importFile(admin, file, {
      ...options,
      complete: index === 0 ? options.complete : undefined,
    });
    imports.push(summary);
    say(
      `${file}: ${renderImport(index === files.length - 1 ? summary : { ...summary, missing_evidence: [] })}`,
    );
  }
  if (imports.some(datesItsLines)) shop = await useLineDeadlines(admin, shop, options, !exists);
  const backtest = await admin('backtest', { shop: shop.id });
  const overdue = await allOverdue(clientOf(options, 'agent'), { shop: shop.id });
  const { url } = await clientOf(options, 'approver')('createConsoleLink', {});
  const mcp = { mcpServers: { shipwatch: mcpLaunch(environmentOf(options), shop.id) } };
  show(options, { shop, imports, overdue, backtest, console_url: url, mcp }, () =>
    [
      `\n${renderOverdue(overdue, ORDERS_SHOWN)}`,
      ...(backtest.recommended
        ? [
            [
              ...renderRecommendation(backtest),
              `To compare the rules: shipwatch backtest --shop ${shop.id}`,
            ].join('\n'),
          ]
        : []),
      `The console (this link signs in once):\n  ${url}`,
      `To propose tickets and messages now, and then every morning:\n  shipwatch sweep --shop ${shop.id} --chase\n  shipwatch schedule add --shop ${shop.id}`,
      `MCP settings for an agent:\n${JSON.stringify(mcp, null, 2)}`,
    ].join('\n\n'),
  );
}

async function isServerUp(options: SetupOptions): Promise<boolean> {
  const { SHIPWATCH_URL, dataDir } = environmentOf(options);
  const url = readLocalServer(dataDir)?.url;
  return (
    SHIPWATCH_URL !== undefined ||
    (url !== undefined &&
      fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ))
  );
}

export function addSetupCommand(program: Command): void {
  const setup = shopCommand(
    program,
    'setup <file...>',
    'make a shop, import its exports (orders first), and show what is late',
  );
  withImportOptions(withRules(setup))
    .option('--port <n>', 'if no server is running, start one on this port', parsePort, 8400)
    .action(async (files: string[], given: Omit<SetupOptions, 'shop'> & { shop?: string }) => {
      const options = { ...given, shop: given.shop ?? 'my-shop' };
      // A mistyped name must not leave a shop behind, or half of its files imported.
      for (const file of files) await requireFile(file);
      if (await isServerUp(options)) return setUp(files, options);
      const environment = environmentOf(options);
      // A person gets a server that stays, for the console link. A script gets its answer and an exit status.
      const stays = process.stdout.isTTY && !options.json;
      const work = async (lifetime: Lifetime): Promise<void> => {
        say('No server is running, so starting one…');
        const { serve } = await import('../runtime/serve.js');
        await serve(environment, { host: '127.0.0.1', port: options.port, demo: false, say }, lifetime);
        await setUp(files, options);
        say(
          stays
            ? '\nThe server keeps running here. Ctrl-C stops it, and `shipwatch serve` starts it again.'
            : '\nStart the server with `shipwatch serve` to use the console and MCP.',
        );
      };
      await (stays ? runUntilStopped(environment, 'warn', work) : withLifetime(environment, work));
    });
}
