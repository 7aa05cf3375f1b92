// The entry for the two commands that an MCP client waits on as it starts. It loads no other command.
import { addMcpCommands } from './mcp.js';
import { program, runProgram } from './program.js';
import { addWrapCommand } from './wrap.js';

addMcpCommands(program);
addWrapCommand(program);
await runProgram();
