import { Command, CommanderError } from 'commander';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';
import { VERSION } from '../runtime/package.js';
import { fetchThroughProxies } from '../runtime/proxies.js';
import { EXIT } from './command.js';
import { say, show } from './output.js';

export const program = new Command('shipwatch')
  .description(
    'Finds paid orders that have not shipped in time, and follows each until it ships. A person approves every ticket and message.',
  )
  .version(VERSION)
  .enablePositionalOptions()
  // With their arguments, the names would leave no room to wrap the descriptions.
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', '\nExit status: 0 fine, 1 the answer is no, 2 wrong use or input, 3 could not run.')
  .exitOverride();

function exitStatusOf(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT.wrongUse;
  const error = thrown instanceof ShipwatchError ? thrown : new ShipwatchError('INTERNAL', messageOf(thrown));
  say(`${error.code}: ${error.message}`);
  if (process.argv.includes('--json')) show({ json: true }, problemOf(error), String);
  return error.status < 500 && !error.retryable ? EXIT.wrongUse : EXIT.couldNotRun;
}

/** Runs whichever of the program's commands the arguments name. */
export async function runProgram(): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? 0 : EXIT.couldNotRun),
  );
  await fetchThroughProxies();
  await program.parseAsync().catch((error: unknown) => {
    process.exitCode = exitStatusOf(error);
  });
}
