import type { Command } from 'commander';
import { ShipwatchError } from '../domain/common/errors.js';
import {
  apiCommand,
  type CommonOptions,
  clientOf,
  collect,
  command,
  EXIT,
  environmentOf,
  shopCommand,
  shopFlag,
} from './command.js';
import { show, table } from './output.js';

function pairOf(text: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1)
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      'Write --value as FIELD=VALUE, and --secret as FIELD=VARIABLE.',
    );
  return [text.slice(0, at), text.slice(at + 1)];
}

/** A secret comes from a variable, so that it stays out of the shell's history and the list of processes. */
async function setConnection(
  name: string,
  options: CommonOptions & { kind?: string; value?: string[]; secret?: string[] },
): Promise<void> {
  const { shop, kind, value = [], secret = [] } = options;
  const { variables } = environmentOf(options);
  const values = Object.fromEntries(value.map(pairOf).map(([field, text]) => [field, text || null]));
  for (const [field, variable] of secret.map(pairOf)) {
    const text = variables[variable];
    if (!text)
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        `The variable named for ${field} is not set. Give its name, and not the secret itself.`,
      );
    values[field] = text;
  }
  const saved = await clientOf(options, 'admin')('setConnection', { shop, name, kind, values });
  show(options, saved, () => `Saved. Try it: shipwatch connection test ${saved.name}${shopFlag(options)}`);
}

export function addConnectionCommands(program: Command): void {
  const connections = program
    .command('connection')
    .description("a shop's desk, live source, mail and notices");
  shopCommand(connections, 'list', 'list them').action(
    apiCommand('listConnections', 'admin', ({ items }) =>
      table(
        ['name', 'kind', 'secrets in'],
        items.map(({ name, kind, variables, secrets }) => [
          name,
          kind,
          secrets.length > 0 ? 'the database, sealed' : variables.join(', '),
        ]),
      ),
    ),
  );
  command(connections, 'kinds', 'what can be connected, and the fields of each').action(
    apiCommand('listConnectionKinds', 'admin', ({ items }) =>
      table(
        ['name', 'kind', 'fields', 'secrets'],
        items.map(({ use, kind, fields }) => [
          use,
          kind,
          ...[false, true].map((isSecret) =>
            fields
              .filter(({ type }) => (type === 'secret') === isSecret)
              .map(({ name, required }) => (required ? name : `[${name}]`))
              .join(' '),
          ),
        ]),
      ),
    ),
  );
  shopCommand(
    connections,
    'set <name>',
    'add or change the desk, source or mail; the name "notice" adds a notice',
  )
    .option('--kind <kind>', 'such as redmine or slack')
    .option('--value <field=value>', 'a field; with no value, it is cleared', collect)
    .option('--secret <field=VARIABLE>', 'a secret field, read from this variable of your shell', collect)
    .action(setConnection);
  shopCommand(connections, 'remove <name>', 'remove one, with its secrets').action(
    apiCommand('removeConnection', 'admin', ({ removed }) => `Removed ${removed}.`, 'name'),
  );
  shopCommand(connections, 'test <name>', 'have a worker try one; a notice is really sent').action(
    async (name: string, options: CommonOptions) => {
      const tested = await clientOf(options, 'admin')('testConnection', { shop: options.shop, name });
      show(options, tested, ({ remarks, error }) => error?.detail ?? (remarks.join('\n') || 'It works.'));
      if (tested.error) process.exitCode = EXIT.no;
    },
  );
}
