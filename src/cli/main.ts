import { Command, CommanderError } from 'commander';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';
import { addNotebookCommands } from '../notebook/cli.js';
import { VERSION } from '../runtime/package.js';
import { addAdminCommands } from './admin.js';
import { addAgentCommands } from './agents.js';
import { addBackupCommands } from './backups.js';
import { addCheckCommands } from './checks.js';
import { EXIT } from './command.js';
import { addConnectionCommands } from './connections.js';
import { addDoctorCommand } from './doctor.js';
import { addHistoryCommands } from './history.js';
import { addImportCommands } from './imports.js';
import { addInvestigationCommands } from './investigations.js';
import { addMcpCommands } from './mcp.js';
import { addOrderCommands } from './orders.js';
import { say, show } from './output.js';
import { addPageCommands } from './pages.js';
import { addPeopleCommands } from './people.js';
import { addServerCommands } from './servers.js';
import { addSetupCommand } from './setup.js';
import { addSourceCommands } from './sources.js';
import { addSweepCommands } from './sweeps.js';
import { addTicketCommands } from './tickets.js';
import { addWrapCommand } from './wrap.js';

const program = new Command('shipwatch')
  .description(
    'Finds paid orders that have not shipped in time, asks a person, and opens each ticket exactly once.',
  )
  .version(VERSION)
  .enablePositionalOptions()
  // With their arguments, the names would leave no room to wrap the descriptions.
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', '\nExit status: 0 fine, 1 the answer is no, 2 wrong use or input, 3 could not run.')
  .exitOverride();

const GROUPS = {
  'Run:': [addServerCommands, addDoctorCommand, addBackupCommands],
  'Orders:': [addSetupCommand, addImportCommands, addSourceCommands, addOrderCommands, addHistoryCommands],
  'Investigations:': [addInvestigationCommands, addTicketCommands, addSweepCommands],
  'Pages:': [addPageCommands, addCheckCommands, addNotebookCommands],
  'Agents:': [addMcpCommands, addWrapCommand, addAgentCommands],
  'Admin:': [addAdminCommands, addPeopleCommands, addConnectionCommands],
};
for (const [heading, adders] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}
program.commandsGroup('Help:').helpCommand(true);

function exitStatusOf(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT.wrongUse;
  const error = thrown instanceof ShipwatchError ? thrown : new ShipwatchError('INTERNAL', messageOf(thrown));
  say(`${error.code}: ${error.message}`);
  if (process.argv.includes('--json')) show({ json: true }, problemOf(error), String);
  return error.status < 500 && !error.retryable ? EXIT.wrongUse : EXIT.couldNotRun;
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : EXIT.couldNotRun),
);

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitStatusOf(error);
});
