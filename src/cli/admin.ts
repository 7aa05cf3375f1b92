import { type Command, Option } from 'commander';
import { readLocalServer } from '../client/local.js';
import { ENDPOINTS, type Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { Language, parseInput } from '../domain/common/text.js';
import { shortTime } from '../domain/common/time.js';
import { Role } from '../domain/shops/access.js';
import { ShopRules } from '../domain/shops/shop.js';
import {
  apiCommand,
  type CommonOptions,
  clientOf,
  collect,
  commaList,
  command,
  environmentOf,
  parseNumber,
  shopCommand,
} from './command.js';
import { withLifetime } from './lifetime.js';
import { say, show, table } from './output.js';

export interface RuleOptions extends CommonOptions {
  tz?: string;
  hours?: number;
  lang?: Language;
  businessDays?: number;
  weekend?: string[];
  holidays?: string[];
  shipBy?: boolean;
  lineShipBy?: boolean;
  useOrderTime?: boolean;
  alsoCount?: string[];
  shipsBeforePayment?: string[];
  shipsAfterPayment?: string[];
  maxDataAge?: number;
  lateRateLimit?: number;
  weeklyNotice?: boolean;
}

export function withRules(shop: Command): Command {
  return shop
    .option('--tz <zone>', "the shop's time zone, such as Asia/Shanghai")
    .option('--hours <n>', 'overdue this many hours after payment (default: 24)', parseNumber)
    .addOption(
      new Option('--business-days <n>', 'overdue after this many business days instead')
        .argParser(parseNumber)
        .conflicts('hours'),
    )
    .option('--weekend <days>', 'days off, such as fri,sat (default: sat,sun)', commaList)
    .option('--holidays <days>', 'such as 2026-12-25,2027-01-01; replaces the list', commaList)
    .option('--ship-by', "an order's own ship-by date replaces the threshold (default)")
    .option('--no-ship-by', 'ignore ship-by dates')
    .option('--line-ship-by', 'an order is due at the earliest ship_by of its unshipped lines')
    .option('--no-line-ship-by', "ignore the lines' ship-by dates (default)")
    .option('--use-order-time', "with no payment time, count from the order's time")
    .option('--no-use-order-time', 'leave such orders out, with a warning (default)')
    .option(
      '--also-count <terms>',
      'orders that ship before they are fully paid: any of authorized,cod,deposit; or none',
      commaList,
    )
    .option(
      '--ships-before-payment <method>',
      'count unpaid orders with this payment method (repeatable)',
      collect,
    )
    .option(
      '--ships-after-payment <method>',
      'orders with this method wait for payment (repeatable)',
      collect,
    )
    .option('--max-data-age <hours>', 'older data is stale, and stops a sweep (default: 24)', parseNumber)
    .option('--late-rate-limit <percent>', 'the late-shipment rate to stay under (default: 4)', parseNumber)
    .option('--weekly-notice', "each Monday, send last week's results as a notice")
    .option('--no-weekly-notice', 'send none (default)')
    .addOption(new Option('--lang <language>', 'the language of reports').choices(Language.options));
}

export function rulesFrom(options: RuleOptions): Partial<ShopRules> {
  const methods = [
    ...(options.shipsBeforePayment ?? []).map((name) => [name, 'before_payment']),
    ...(options.shipsAfterPayment ?? []).map((name) => [name, 'after_payment']),
  ];
  return parseInput(ShopRules.partial(), {
    time_zone: options.tz,
    language: options.lang,
    threshold_hours: options.hours,
    business_days: options.businessDays,
    weekend: options.weekend?.map((day) => day.slice(0, 3).toLowerCase()),
    holidays: options.holidays,
    use_ship_by: options.shipBy,
    line_ship_by: options.lineShipBy,
    use_order_time: options.useOrderTime,
    also_count: options.alsoCount?.map((terms) => terms.toLowerCase()).filter((terms) => terms !== 'none'),
    payment_methods: methods.length > 0 ? Object.fromEntries(methods) : undefined,
    max_data_age_hours: options.maxDataAge,
    late_rate_limit: options.lateRateLimit,
    weekly_notice: options.weeklyNotice,
  });
}

function renderShops(shops: Output<'addShop'>[]): string {
  const rows = shops.map(
    ({ id, time_zone, language, threshold_hours, business_days, line_ship_by, freshness }) => [
      id,
      time_zone,
      (line_ship_by ? "the lines' ship-by, else " : '') +
        (business_days === null ? `${threshold_hours} h` : `${business_days} business days`),
      language,
      freshness.orders_as_of && `${shortTime(freshness.orders_as_of)}${freshness.stale ? ' (stale)' : ''}`,
    ],
  );
  return table(['shop', 'zone', 'overdue after', 'language', 'orders as of'], rows);
}

function addShopCommands(shops: Command): void {
  withRules(command(shops, 'add <id>', 'add a shop')).action(async (id: string, options: RuleOptions) => {
    if (!options.tz)
      throw new ShipwatchError('VALIDATION_FAILED', "Give the shop's time zone, such as --tz Asia/Shanghai.");
    const shop = await clientOf(options, 'admin')('addShop', {
      id,
      ...rulesFrom(options),
      time_zone: options.tz,
    });
    show(options, shop, () => renderShops([shop]));
  });
  withRules(command(shops, 'set <id>', "change a shop's rules")).action(
    async (id: string, options: RuleOptions) => {
      const shop = await clientOf(options, 'admin')('setShop', { shop: id, ...rulesFrom(options) });
      show(options, shop, () => renderShops([shop]));
    },
  );
  command(shops, 'remove <id>', 'remove a shop for good, with its people, tokens and schedules').action(
    async (id: string, options: CommonOptions) => {
      show(
        options,
        await clientOf(options, 'admin')('removeShop', { shop: id }),
        () => `Removed shop ${id}.`,
      );
    },
  );
  command(shops, 'list', 'list the shops').action(
    apiCommand('listShops', 'admin', ({ items }) => renderShops(items)),
  );
}

async function createToken(
  options: CommonOptions & { role: Role; name: string },
): Promise<Output<'createToken'>> {
  const { shop, role, name } = parseInput(ENDPOINTS.createToken.input, {
    shop: options.shop,
    role: options.role,
    name: options.name,
  });
  const environment = environmentOf(options);
  if (!environment.DATABASE_URL || environment.SHIPWATCH_TOKEN || readLocalServer(environment.dataDir)) {
    return clientOf(options, 'admin')('createToken', { shop, role, name });
  }
  const { createTokenInDatabase } = await import('../runtime/parts.js');
  return withLifetime(environment, (lifetime) =>
    createTokenInDatabase(environment, { shop_id: shop ?? null, role, name }, lifetime),
  );
}

function renderTokens({ items }: Output<'listTokens'>): string {
  const rows = items.map(({ id, shop, role, name, revoked_at }) => [
    id,
    shop ?? '(all)',
    role,
    name,
    revoked_at,
  ]);
  return table(['id', 'shop', 'role', 'name', 'revoked'], rows);
}

function addTokenCommands(tokens: Command): void {
  shopCommand(
    tokens,
    'create',
    'make a token. With DATABASE_URL and no token of your own, straight in the database',
  )
    .addOption(new Option('--role <role>', 'what it may do').choices(Role.options).makeOptionMandatory())
    .requiredOption('--name <name>', 'who holds it; approvals are recorded under this name')
    .action(async (options: CommonOptions & { role: Role; name: string }) => {
      show(options, await createToken(options), ({ token }) => token);
      say('Keep it now: only its hash is stored.');
    });
  shopCommand(tokens, 'list', 'list tokens').action(apiCommand('listTokens', 'admin', renderTokens));
  shopCommand(tokens, 'revoke <id>', 'revoke a token, and the proofs signed for it').action(
    apiCommand('revokeToken', 'admin', ({ name }) => `Revoked the token of ${name}.`, 'id'),
  );
}

export function addAdminCommands(program: Command): void {
  addShopCommands(program.command('shop').description('shops and their rules'));
  addTokenCommands(program.command('token').description('tokens for agents, approvers and admins'));
}
