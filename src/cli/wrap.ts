import type { Command } from 'commander';
import { type CommonOptions, environmentOf, localCommand } from './command.js';
import { agentClient } from './mcp.js';

export function addWrapCommand(program: Command): void {
  localCommand(
    program,
    'wrap <command> [args...]',
    "run a stdio MCP server, and add page checks to its tools' replies",
  )
    .usage('[options] -- <command> [args...]')
    .option('--shop <id>', 'the shop, unless there is only one')
    .passThroughOptions()
    .action(async (command: string, args: string[], options: CommonOptions) => {
      const environment = environmentOf(options);
      const { wrapServer } = await import('../mcp/wrap.js');
      // The wrapped server has no business with shipwatch's own secrets.
      const withheld = { SHIPWATCH_TOKEN: undefined, SHIPWATCH_SECRET: undefined };
      process.exitCode = await wrapServer(
        { command, args, env: withheld },
        agentClient(options),
        // Reading the settings loads much, and the client is waiting for the server to start.
        async () => (await import('../runtime/page-checks/local-checks.js')).localChecks(environment),
      );
    });
}
