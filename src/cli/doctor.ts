import type { Command } from 'commander';
import { type CommonOptions, command, EXIT, environmentOf } from './command.js';
import { show, table } from './output.js';

const NOT_TRIED =
  'Mail, notices and connections from outside shipwatch.yaml were not tried. `shipwatch connection test` tries each.';

export function addDoctorCommand(program: Command): void {
  command(program, 'doctor', 'check each dependency, and say how to mend it').action(
    async (options: CommonOptions) => {
      const { diagnose } = await import('../runtime/doctor.js');
      const checks = await diagnose(environmentOf(options));
      const ok = checks.every((check) => check.ok);
      const rows = checks.map((check) => [check.ok ? 'ok' : 'FAIL', check.name, check.detail]);
      show(options, { ok, checks }, () => `${table(['', 'check', ''], rows)}\n\n${NOT_TRIED}`);
      if (!ok) process.exitCode = EXIT.no;
    },
  );
}
