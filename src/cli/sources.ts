import { Argument, type Command } from 'commander';
import { parseInput } from '../domain/common/text.js';
import { ShopId } from '../domain/shops/shop.js';
import { SOURCE_GUIDES, SourceSettings } from '../sources/live/settings.js';
import { type CommonOptions, clientOf, EXIT, environmentOf, shopCommand } from './command.js';
import { ask, say, show } from './output.js';

type Kind = SourceSettings['kind'];

function renderGuide(kind: Kind): string {
  const { title, steps, scopes } = SOURCE_GUIDES[kind];
  return [
    `To connect ${title}:`,
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    'Scopes:',
    ...scopes.map(({ name, why, required }) => `  ${name}: ${why}${required ? '' : ' (optional)'}`),
  ].join('\n');
}

/** Nothing is written to shipwatch.yaml until the shop has taken the credentials. */
async function addSource(
  kind: Kind,
  options: CommonOptions & { url?: string; tokenEnv?: string },
): Promise<void> {
  const { example } = SOURCE_GUIDES[kind];
  say(renderGuide(kind));
  const shop = parseInput(ShopId, options.shop ?? (await ask("\nThe shop's id in shipwatch:", '--shop')));
  const url = options.url ?? (await ask(`\nThe shop's address, such as ${example.url}:`, '--url'));
  const source = parseInput(
    SourceSettings,
    options.tokenEnv ? { kind, url, token_env: options.tokenEnv } : { ...example, url },
  );
  const variables = Object.entries(source).flatMap(([key, name]) => (key.endsWith('_env') ? [name] : []));
  say(`\nTrying the credentials in ${variables.join(' and ')}…`);

  const environment = environmentOf(options);
  const [{ checkSource }, { readSettings, writeSetting }] = await Promise.all([
    import('../runtime/doctor.js'),
    import('../runtime/settings-file.js'),
  ]);
  readSettings(environment);
  const verdict = await checkSource(source, environment);
  const file = writeSetting(environment, ['shops', shop, 'source'], source);
  show(
    options,
    { shop, source, file, verdict },
    () =>
      `${verdict}\nSaved in ${file}. Restart the server with those variables set, then run: shipwatch sync --shop ${shop}`,
  );
}

async function sync(options: CommonOptions): Promise<void> {
  const client = clientOf(options, 'admin');
  let result = await client('syncShop', { shop: options.shop });
  while (result.status === 'running') {
    say('Still syncing…');
    result = await client('syncShop', { shop: options.shop });
  }
  show(options, result, ({ status, freshness }) =>
    status === 'done'
      ? `Synced, as of ${freshness.orders_as_of}.`
      : `The sync failed. ${freshness.sync_error}`,
  );
  if (result.status === 'failed') process.exitCode = EXIT.couldNotRun;
}

export function addSourceCommands(program: Command): void {
  shopCommand(
    program.command('source').description('live sources of orders'),
    'add',
    "connect a shop's API, step by step",
  )
    .addArgument(new Argument('<kind>').choices(Object.keys(SOURCE_GUIDES)))
    .option('--url <address>', "the shop's address")
    .option('--token-env <name>', "Shopify: the variable that holds an older app's lasting token")
    .action(addSource);
  shopCommand(program, 'sync', "fetch what has changed from the shop's live source").action(sync);
}
