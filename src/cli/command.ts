import { type Command, InvalidArgumentError } from 'commander';
import { type Client, type Connection, createClient } from '../client/client.js';
import { localConnection } from '../client/local.js';
import { ENDPOINTS, type EndpointName, type Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Role } from '../domain/shops/access.js';
import { type Environment, readEnvironment } from '../runtime/environment.js';
import { show } from './output.js';

export interface CommonOptions {
  dataDir?: string;
  json?: boolean;
  shop?: string;
}

export const EXIT = { no: 1, wrongUse: 2, couldNotRun: 3 };

/** A command that finds the local server through the data folder. */
export function localCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--data-dir <dir>', 'the data folder (default: .shipwatch)');
}

/** A command that prints a result. */
export function command(parent: Command, usage: string, description: string): Command {
  return localCommand(parent, usage, description).option('--json', 'print the result as JSON');
}

/** A command about one shop. */
export function shopCommand(parent: Command, usage: string, description: string): Command {
  return command(parent, usage, description).option(
    '--shop <id>',
    'the shop, unless the token or the id settles it',
  );
}

/** For a hint that is to be pasted: it names the shop whenever the command that printed it had to. */
export const shopFlag = ({ shop }: CommonOptions): string => (shop ? ` --shop ${shop}` : '');

export function environmentOf({ dataDir }: CommonOptions): Environment {
  return readEnvironment(dataDir ? { SHIPWATCH_DATA_DIR: dataDir } : {});
}

export function connectionOf(options: CommonOptions, role: Role): Connection {
  const { SHIPWATCH_URL: url, SHIPWATCH_TOKEN: token, dataDir } = environmentOf(options);
  if (url && token) return { url, token };
  // A local token is never sent to an address that the data folder did not name.
  if (url) throw new ShipwatchError('BAD_SETTINGS', 'SHIPWATCH_URL is set, so set SHIPWATCH_TOKEN too.');
  return token
    ? { ...localConnection(dataDir, 'admin', undefined), token }
    : localConnection(dataDir, role, options.shop);
}

/** `role` is the least that the command needs. It chooses among the local tokens. */
export function clientOf(options: CommonOptions, role: Role): Client {
  return createClient(() => connectionOf(options, role), environmentOf(options).SHIPWATCH_TIMEOUT);
}

export function parseNumber(value: string): number {
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a number.');
}

/** For a flag that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(value: string): string[] {
  return value
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean);
}

export function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) < 65_536) return Number(value);
  throw new InvalidArgumentError('It must be a port, from 0 to 65535.');
}

/**
 * The action of a command that calls one route. Each flag becomes the field of the same name (`--paid-on` is
 * `paid_on`), and the arguments become `argumentFields`.
 */
export function apiCommand<N extends EndpointName>(
  name: N,
  role: Role,
  render: (answer: Output<N>) => string,
  ...argumentFields: string[]
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.opts();
    const flags = Object.entries(options).map(([flag, value]) => [
      flag.replace(/[A-Z]/g, '_$&').toLowerCase(),
      value,
    ]);
    const fields = [...flags, ...argumentFields.map((field, place) => [field, this.processedArgs[place]])];
    const input = Object.fromEntries(fields.filter(([field]) => field in ENDPOINTS[name].input.shape));
    show(options, await clientOf(options, role)(name, input), render);
  };
}
