import type { Command, Help } from 'commander';

/** The program's help describes these commands, and only names the others, under their groups. */
export function leadWith(program: Command, names: string[]): void {
  const named = (name: string): Command[] => program.commands.filter((each) => each.name() === name);
  program.configureHelp({
    formatHelp(_program, help: Help) {
      const list = (heading: string, rows: [string, string][]): string[] => {
        const width = Math.max(...rows.map(([term]) => term.length));
        return [heading, ...rows.map(([term, text]) => help.formatItem(term, width, text, help)), ''];
      };
      const groups = new Map<string, string[]>();
      for (const command of program.commands.filter((each) => !names.includes(each.name())))
        groups.set(command.helpGroup(), [...(groups.get(command.helpGroup()) ?? []), command.name()]);
      return [
        'Usage: shipwatch <command> [options]',
        '',
        help.boxWrap(program.description(), help.helpWidth ?? 80),
        '',
        ...list(
          "A day's work:",
          names.flatMap(named).map((command) => [command.name(), command.description()]),
        ),
        ...list(
          'The rest:',
          [...groups].map(([group, commands]) => [group, commands.join(', ')]),
        ),
        'Each command has --help. --version prints the version.',
      ].join('\n');
    },
  });
}
