import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { AcceptanceRecord } from '../evaluation/acceptance/record.js';
import type { Summary } from '../evaluation/acceptance/save-records.js';
import type { Bench } from '../evaluation/acceptance/shared-parts.js';
import { commaList, EXIT, environmentOf } from './command.js';
import { withLifetime } from './lifetime.js';
import { say, show } from './output.js';

export interface RecordOptions {
  output: string;
  json?: boolean;
}

/** These commands bring their own instance, so they take no data folder. */
export function recordingCommand(
  program: Command,
  name: string,
  description: string,
  folder: string,
): Command {
  return program
    .command(name)
    .description(description)
    .option('--output <dir>', 'where to write the records', folder)
    .option('--json', 'print the summary as JSON');
}

export function renderSummary({ pass, fail, needs_review, not_run, page, records }: Summary): string {
  const causes = records.flatMap(({ scenario, verdict, cause }) =>
    cause ? [`${scenario} ${verdict}: ${cause.slice(0, 400)}`] : [],
  );
  return [
    ...causes,
    `${pass} pass, ${fail} fail, ${needs_review} needs_review, ${not_run} not_run. See ${page}`,
  ].join('\n');
}

export async function runAndRecord(
  options: RecordOptions,
  run: (bench: Bench) => AsyncIterable<AcceptanceRecord>,
): Promise<Summary> {
  const [{ openBench }, { saveRecords }] = await Promise.all([
    import('../evaluation/acceptance/shared-parts.js'),
    import('../evaluation/acceptance/save-records.js'),
  ]);
  const environment = environmentOf({});
  const summary = await withLifetime(
    environment,
    (lifetime) => {
      for (const signal of ['SIGINT', 'SIGTERM'])
        process.once(signal, () => lifetime.stop().then(() => process.exit(EXIT.couldNotRun)));
      return saveRecords(resolve(options.output), run(openBench(environment, say, lifetime)), say);
    },
    'silent',
  );
  show(options, summary, renderSummary);
  if (summary.fail > 0) process.exitCode = EXIT.no;
  return summary;
}

export function addAcceptanceCommand(program: Command): void {
  recordingCommand(program, 'acceptance', 'run S01 to S26 on a throw-away instance', 'acceptance-records')
    .option('--only <ids>', 'only these scenarios, such as S01,S25', commaList)
    .action(async (options: RecordOptions & { only?: string[] }) => {
      const { runAcceptance } = await import('../evaluation/acceptance/run-acceptance.js');
      await runAndRecord(options, (bench) => runAcceptance(options.only, bench));
    });
}
