import type { Command } from 'commander';
import { apiCommand, type CommonOptions, clientOf, EXIT, shopCommand } from './command.js';
import { show, table } from './output.js';

export function addConnectionCommands(program: Command): void {
  const connections = program.command('connection').description("a shop's desk, live source and notices");
  shopCommand(connections, 'list', 'list them').action(
    apiCommand('listConnections', 'admin', ({ items }) =>
      table(
        ['name', 'kind', 'secrets in'],
        items.map(({ name, kind, variables }) => [name, kind, variables.join(', ')]),
      ),
    ),
  );
  shopCommand(connections, 'test <name>', 'have a worker try one; a notice is really sent').action(
    async (name: string, options: CommonOptions) => {
      const tested = await clientOf(options, 'admin')('testConnection', { shop: options.shop, name });
      show(options, tested, ({ remarks, error }) => error?.detail ?? (remarks.join('\n') || 'It works.'));
      if (tested.error) process.exitCode = EXIT.no;
    },
  );
}
