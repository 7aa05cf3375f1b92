import { randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { type CommonOptions, clientOf, command, EXIT, environmentOf, parseNumber } from '../cli/command.js';
import { say, show, table } from '../cli/output.js';
import type { Client } from '../client/client.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { parseInput, plural } from '../domain/common/text.js';
import { type NotebookOutcome, untilDone } from './contract.js';
import { type Answer, type Notebook, type NotebookHealth, NotebookId, type Reading } from './schemas.js';

interface Options extends CommonOptions {
  requestId?: string;
}

interface SourceOptions extends Options {
  url?: string;
  text?: string;
  file?: string;
}

function requestCommand(parent: Command, usage: string, description: string): Command {
  return command(parent, usage, description)
    .option('--shop <id>', 'act for this shop (default: for none, as the admin)')
    .option('--request-id <id>', 'fetch or retry an earlier request (default: a new id)');
}

async function run<T extends Reading>(
  options: Options,
  call: (client: Client, key: { shop?: string; request_id: string }) => Promise<NotebookOutcome<T>>,
  render: (result: T) => string,
): Promise<T> {
  const { shop, requestId = randomUUID() } = options;
  const client = clientOf(options, shop ? 'agent' : 'admin');
  if (!options.requestId) say(`To fetch or retry this later, add --request-id ${requestId}`);
  const result = await untilDone(
    requestId,
    (request_id) => call(client, { shop, request_id }),
    () => say('Still working…'),
  );
  show(options, result, render);
  for (const warning of result.warnings) say(`Warning: ${warning}`);
  return result;
}

function renderHealth({ problem, notebook_id, witnesses }: NotebookHealth): string {
  if (problem) return `${problem.code}: ${problem.detail}`;
  return `Signed in.${notebook_id && witnesses.includes('page') ? ` The selectors work on notebook ${notebook_id}.` : ''}`;
}

function renderNotebook({ title, sources }: Notebook): string {
  const lines = sources.map(
    (source) => `  ${source.title}${source.state === 'ready' ? '' : ` (${source.state})`}`,
  );
  return [`${title}: ${plural(sources.length, 'source')}`, ...lines].join('\n');
}

function renderAnswer({ answer, citations }: Answer): string {
  const lines = citations.map(
    ({ number, source, passage }) => `[${number}] ${source}${passage ? `: “${passage}”` : ''}`,
  );
  return [answer, '', ...lines].join('\n');
}

async function addSource(notebook_id: string, options: SourceOptions): Promise<void> {
  const { url, text, file } = options;
  if (file !== undefined && (url ?? text) !== undefined) {
    throw new ShipwatchError('VALIDATION_FAILED', 'Give exactly one of --url, --text and --file.');
  }
  const bytes =
    file &&
    (await readFile(file).catch((error: unknown) => {
      throw new ShipwatchError('VALIDATION_FAILED', `Cannot read ${file}: ${messageOf(error)}`);
    }));
  await run(
    options,
    (client, key) =>
      bytes
        ? client(
            'uploadNotebookSource',
            { ...key, notebook_id, name: basename(file) },
            { file: { stream: Readable.from([bytes]) } },
          )
        : client('addNotebookSource', { ...key, notebook_id, url, text }),
    ({ title, source_count }) => `Added “${title}”. The notebook has ${plural(source_count, 'source')}.`,
  );
}

export function addNotebookCommands(program: Command): void {
  const notebook = program
    .command('notebook')
    .description('use NotebookLM (experimental: has met only a stand-in)');

  command(notebook, 'login', 'open a window in which a person signs in').action(async (options: Options) => {
    const { signInToNotebook } = await import('./runtime.js');
    const profile = await signInToNotebook(environmentOf(options), say);
    show(
      options,
      { profile },
      () =>
        `The profile is in ${profile}. To see whether the sign-in took, run \`shipwatch notebook health\`.`,
    );
  });

  requestCommand(notebook, 'health [notebook]', 'check the sign-in and the selectors').action(
    async (notebook_id: string | undefined, options: Options) => {
      const health = await run(
        options,
        (client, key) => client('notebookHealth', { ...key, notebook_id }),
        renderHealth,
      );
      if (!health.healthy) process.exitCode = EXIT.no;
    },
  );

  requestCommand(notebook, 'list', "list the account's notebooks").action(async (options: Options) => {
    await run(
      options,
      (client, key) => client('listNotebooks', key),
      ({ notebooks }) =>
        table(
          ['notebook', 'title'],
          notebooks.map(({ notebook_id, title }) => [notebook_id, title]),
        ),
    );
  });

  requestCommand(notebook, 'get <notebook>', "show a notebook's title and sources").action(
    async (notebook_id: string, options: Options) => {
      await run(options, (client, key) => client('getNotebook', { ...key, notebook_id }), renderNotebook);
    },
  );

  requestCommand(notebook, 'add-source <notebook>', 'add one source')
    .option('--url <url>', 'a web page')
    .option('--text <text>', 'a text')
    .option('--file <path>', 'a file')
    .action(addSource);

  requestCommand(notebook, 'ask <notebook> <question>', 'ask, and show the answer with its citations').action(
    async (notebook_id: string, question: string, options: Options) => {
      await run(
        options,
        (client, key) => client('askNotebook', { ...key, notebook_id, question }),
        renderAnswer,
      );
    },
  );

  addProbeCommand(notebook);
  addLiveCheckCommand(notebook);
}

async function saveRecord(file: string, record: object): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, `${JSON.stringify(record, null, 2)}\n`);
  } catch (error) {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `Cannot write ${file}: ${messageOf(error)}. Give another --output.`,
    );
  }
}

const PROBE_ADVICE: Record<string, string> = {
  NOTEBOOK_SIGNED_OUT: 'Run `shipwatch notebook login`.',
  NOT_FOUND: "No notebook was listed. Give a notebook's id.",
};

function addProbeCommand(notebook: Command): void {
  command(notebook, 'probe [notebook]', 'see which selectors and decoders match, asking and adding nothing')
    .option('--output <file>', 'where to write the bundle for a bug report (default: in the data folder)')
    .action(async (id: string | undefined, options: CommonOptions & { output?: string }) => {
      const { probeNotebook } = await import('./runtime.js');
      const environment = environmentOf(options);
      const notebookId = parseInput(NotebookId.optional(), id);
      say('Looking at NotebookLM. Where a selector fails, this takes a few minutes.');
      const bundle = await probeNotebook(environment, notebookId);
      const file = options.output ?? join(environment.dataDir, 'notebook-probe.json');
      await saveRecord(file, bundle);
      const { steps, decoders, elements } = bundle;
      show(options, { steps, decoders, elements, file }, () =>
        [
          table(['step', 'result'], Object.entries(steps)),
          table(['decoder', 'reply'], Object.entries(decoders)),
          table(['element', 'selector'], Object.entries(elements)),
          `The bundle is in ${file}. It holds no cookies, titles or text.`,
        ].join('\n\n'),
      );
      const problem = Object.values(steps).find((result) => result !== 'ok');
      const isRead = decoders.list === 'read' && decoders.notebook === 'read';
      if (!problem && isRead) return;
      say(
        PROBE_ADVICE[problem ?? ''] ??
          'Something did not match. Run `shipwatch notebook health` for the cause, or attach the bundle to a bug report.',
      );
      process.exitCode = EXIT.no;
    });
}

interface LiveOptions extends CommonOptions {
  title?: string;
  sources?: number;
  question: string;
  output?: string;
}

const QUESTION = 'Summarise the sources in at least eight full paragraphs, and cite them.';
const EXIT_STATUS = { pass: 0, fail: EXIT.no, needs_review: EXIT.couldNotRun, not_run: EXIT.couldNotRun };

function addLiveCheckCommand(notebook: Command): void {
  command(notebook, 'check [notebook]', 'the gate before a release: try the driver on a signed-in notebook')
    .requiredOption('--live', "use the real account, and one of the day's questions")
    .option('--title <text>', 'the title that you see in NotebookLM')
    .option('--sources <count>', 'the number of sources that you see there', parseNumber)
    .option('--question <text>', 'a question with a long answer', QUESTION)
    .option('--output <file>', 'where to write the record (default: in the data folder)')
    .action(async (notebook_id: string | undefined, options: LiveOptions) => {
      const { checkLive } = await import('./evaluation.js');
      const { title, sources: source_count, question } = options;
      const record = await checkLive(
        clientOf(options, 'admin'),
        { notebook_id, title, source_count, question },
        ({ step, passed }) => say(`${passed ? 'ok    ' : 'FAILED'} ${step}`),
      );
      const file = options.output ?? join(environmentOf(options).dataDir, 'acceptance', 'notebook-live.json');
      await saveRecord(file, record);
      show(
        options,
        record,
        ({ verdict, review }) =>
          `${verdict}: ${review.cause ?? 'Every step passed.'}\nThe record is in ${file}.`,
      );
      process.exitCode = EXIT_STATUS[record.verdict];
    });
}
