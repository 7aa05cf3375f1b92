import type { Command } from 'commander';
import { z } from 'zod';
import { parseInput } from '../domain/common/text.js';
import { queueNames } from '../runtime/add-ons.js';
import { type CommonOptions, commaList, command, environmentOf, localCommand, parsePort } from './command.js';
import { runUntilStopped, withLifetime } from './lifetime.js';
import { print, say, show } from './output.js';
import { welcome } from './welcome.js';

interface ListenOptions extends CommonOptions {
  host: string;
  port: number;
  demo?: boolean;
}

function listening(server: Command): Command {
  return server
    .option('--port <n>', 'the port; 0 picks free ones for everything', parsePort, 8400)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--demo', 'load the demo shops');
}

export function addServerCommands(program: Command): void {
  listening(
    localCommand(
      program,
      'serve',
      'run everything, with an embedded database and Temporal unless real ones are set',
    ),
  )
    .option('--no-demo', 'load no demo shops, even on a first run')
    .option('--renew-local-tokens', "replace those of the data folder's tokens that have been revoked")
    .action((options: ListenOptions) => {
      const environment = environmentOf(options);
      return runUntilStopped(environment, 'warn', async (lifetime) => {
        const { serve } = await import('../runtime/serve.js');
        const server = await serve(environment, { ...options, say }, lifetime);
        print(await welcome(server, environment.dataDir, lifetime.log));
      });
    });

  listening(
    localCommand(program, 'api', 'run the API alone (needs DATABASE_URL and SHIPWATCH_SECRET)'),
  ).action((options: ListenOptions) => {
    const environment = environmentOf(options);
    return runUntilStopped(environment, 'info', async (lifetime) => {
      const url = await (await import('../runtime/parts.js')).runApi(environment, options, lifetime);
      lifetime.log.info({ url }, 'The API is ready');
    });
  });

  localCommand(program, 'worker', 'run a worker alone (needs DATABASE_URL and SHIPWATCH_SECRET)')
    .option(
      '--queues <names>',
      "the queues to take; only one worker may take an add-on's",
      commaList,
      queueNames(),
    )
    .option('--metrics <ip:port>', "serve the Temporal SDK's metrics there, with no token")
    .action((options: CommonOptions & { queues: string[]; metrics?: string }) => {
      const metricsAt = parseInput(
        z
          .string()
          .regex(/^([\d.]+|\[[\da-f:]+\]):\d+$/, '--metrics must look like 0.0.0.0:9464')
          .optional(),
        options.metrics,
      );
      const queues = parseInput(z.array(z.enum(queueNames())).min(1), options.queues);
      const environment = environmentOf(options);
      return runUntilStopped(environment, 'info', async (lifetime) => {
        await (await import('../runtime/parts.js')).runWorkers(environment, { queues, metricsAt }, lifetime);
        lifetime.log.info('The worker is ready');
      });
    });

  command(program, 'migrate', 'bring the database at DATABASE_URL up to date').action(
    async (options: CommonOptions) => {
      const environment = environmentOf(options);
      const { runMigrations } = await import('../runtime/parts.js');
      const applied = await withLifetime(environment, (lifetime) => runMigrations(environment, lifetime));
      show(options, { applied }, () =>
        applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'Already up to date.',
      );
    },
  );
}
