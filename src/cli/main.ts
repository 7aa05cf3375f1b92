import { ADDED_COMMANDS } from './add-ons.js';
import { addAdminCommands } from './admin.js';
import { addAgentCommands } from './agents.js';
import { addBackupCommands } from './backups.js';
import { addChaseCommands } from './chases.js';
import { addCheckCommands } from './checks.js';
import { addConnectionCommands } from './connections.js';
import { addDoctorCommand } from './doctor.js';
import { leadWith } from './help.js';
import { addHistoryCommands } from './history.js';
import { addImportCommands } from './imports.js';
import { addInvestigationCommands } from './investigations.js';
import { addMcpCommands } from './mcp.js';
import { addOrderCommands } from './orders.js';
import { addPageCommands } from './pages.js';
import { addPeopleCommands } from './people.js';
import { program, runProgram } from './program.js';
import { addServerCommands } from './servers.js';
import { addSetupCommand } from './setup.js';
import { addSourceCommands } from './sources.js';
import { addSweepCommands } from './sweeps.js';
import { addTicketCommands } from './tickets.js';
import { addWorklistCommands } from './worklist.js';
import { addWrapCommand } from './wrap.js';

/** In the order of a day's work. */
const A_DAY = [
  'serve',
  'setup',
  'import',
  'worklist',
  'sweep',
  'chase',
  'approve',
  'answer',
  'customers',
  'results',
  'console',
];

const GROUPS = {
  'Run:': [addServerCommands, addDoctorCommand, addBackupCommands],
  'Orders:': [addSetupCommand, addImportCommands, addSourceCommands, addOrderCommands, addHistoryCommands],
  'Investigations:': [addInvestigationCommands, addTicketCommands, addSweepCommands],
  'Shipping:': [addChaseCommands, addWorklistCommands],
  'Pages:': [addPageCommands, addCheckCommands, ...(await Promise.all(ADDED_COMMANDS.map((load) => load())))],
  'Agents:': [addMcpCommands, addWrapCommand, addAgentCommands],
  'Admin:': [addAdminCommands, addPeopleCommands, addConnectionCommands],
};
for (const [heading, adders] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}
program.helpCommand(true);
leadWith(program, A_DAY);

await runProgram();
