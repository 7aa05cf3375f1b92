import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import {
  type CommonOptions,
  clientOf,
  command,
  EXIT,
  environmentOf,
  parseNumber,
} from '../../cli/command.js';
import { say, show } from '../../cli/output.js';

interface Options extends CommonOptions {
  title?: string;
  sources?: number;
  question: string;
  output?: string;
}

const QUESTION = 'Summarise the sources in at least eight full paragraphs, and cite them.';
const EXIT_STATUS = { pass: 0, fail: EXIT.no, not_run: EXIT.couldNotRun };

export function addLiveCheckCommand(notebook: Command): void {
  command(notebook, 'check [notebook]', 'the gate before a release: try the driver on a signed-in notebook')
    .requiredOption('--live', "use the real account, and one of the day's questions")
    .option('--title <text>', 'the title that you see in NotebookLM')
    .option('--sources <count>', 'the number of sources that you see there', parseNumber)
    .option('--question <text>', 'a question with a long answer', QUESTION)
    .option('--output <file>', 'where to write the record (default: in the data folder)')
    .action(async (notebook_id: string | undefined, options: Options) => {
      const { checkLive } = await import('../rigs.js');
      const { title, sources: source_count, question } = options;
      const record = await checkLive(
        clientOf(options, 'admin'),
        { notebook_id, title, source_count, question },
        ({ step, passed }) => say(`${passed ? 'ok    ' : 'FAILED'} ${step}`),
      );
      const file = options.output ?? join(environmentOf(options).dataDir, 'acceptance', 'notebook-live.json');
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFile(file, `${JSON.stringify(record, null, 2)}\n`);
      show(
        options,
        record,
        ({ verdict, review }) =>
          `${verdict}: ${review.cause ?? 'Every step passed.'}\nThe record is in ${file}.`,
      );
      process.exitCode = EXIT_STATUS[record.verdict];
    });
}
