// Loaded before the CLI, this prints its commands in place of running one. Each `--help` would cost a process.
import { Command } from 'commander';

const describe = (command) => ({
  names: [command.name(), ...command.aliases()],
  args: command.registeredArguments,
  options: command.options,
  commands: command.commands.map(describe),
});

Command.prototype.parseAsync = async function () {
  console.log(JSON.stringify(describe(this)));
};
