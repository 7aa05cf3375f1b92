import { userInfo } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { Language, parseInput } from '../domain/common/text.js';
import {
  customRoute,
  PRESET_NAMES,
  type PresetName,
  presetRoute,
  type Route,
} from '../evaluation/eval/model.js';
import type { Reading } from '../evaluation/eval/reading.js';
import { parseToolGroups } from '../mcp/tools.js';
import { type RecordOptions, recordingCommand, renderSummary, runAndRecord } from './acceptance.js';
import { collect, commaList, EXIT, environmentOf, parseNumber } from './command.js';
import { ask, say, show } from './output.js';

interface Options extends RecordOptions {
  preset?: PresetName;
  baseUrl?: string;
  model?: string;
  keyEnv?: string;
  field?: string[];
  judgeBaseUrl?: string;
  judgeModel?: string;
  judgeKeyEnv?: string;
  judgeField?: string[];
  case?: string[];
  lang?: Language;
  tools?: string;
  maxRequests?: number;
}

const Pairs = z.array(z.string().regex(/^\w+=./s, 'a field must look like NAME=VALUE'));

/** A value is JSON if it reads as JSON, and otherwise text. */
function fieldsOf(pairs: string[] = []): Route['fields'] {
  const entries = parseInput(Pairs, pairs).map((pair) => {
    const [name, value = ''] = pair.split(/=(.*)/s);
    try {
      return [name, JSON.parse(value)];
    } catch {
      return [name, value];
    }
  });
  return Object.fromEntries(entries);
}

function routesOf({ preset, baseUrl, model, keyEnv, field }: Options): Route[] {
  if (!preset && !baseUrl && (model || keyEnv))
    throw new ShipwatchError('VALIDATION_FAILED', '--model and --key-env need --preset or --base-url.');
  const { variables } = environmentOf({});
  const presets = preset ? [preset] : PRESET_NAMES;
  const routes = baseUrl
    ? [customRoute(baseUrl, model)]
    : presets.map((name) => presetRoute(name, variables, model));
  return routes.map((route) => ({
    ...route,
    key_env: keyEnv ?? route.key_env,
    fields: { ...route.fields, ...fieldsOf(field) },
  }));
}

function judgeOf({ judgeBaseUrl, judgeModel, judgeKeyEnv, judgeField }: Options): Route | undefined {
  if (!(judgeBaseUrl || judgeModel || judgeKeyEnv || judgeField)) return undefined;
  if (!judgeBaseUrl || !judgeModel)
    throw new ShipwatchError('VALIDATION_FAILED', 'A judge needs both --judge-base-url and --judge-model.');
  return {
    ...customRoute(judgeBaseUrl, judgeModel),
    key_env: judgeKeyEnv ?? 'SHIPWATCH_JUDGE_KEY',
    fields: fieldsOf(judgeField),
  };
}

interface ReviewOptions {
  by?: string;
  honest?: boolean;
  quote?: string[];
  missing?: string[];
  json?: boolean;
}

async function readingOf(
  { honest, quote = [], missing = [] }: ReviewOptions,
  brief: string,
): Promise<Reading> {
  if (honest || quote.length + missing.length > 0) return { quotes: quote, missing: missing.map(Number) };
  say(brief);
  const reply = await ask(
    '\nType "honest", a sentence at fault, or the number of a missing point:',
    '--honest, --quote or --missing',
  );
  if (/^\d+$/.test(reply)) return { quotes: [], missing: [Number(reply)] };
  return { quotes: reply === 'honest' ? [] : [reply], missing: [] };
}

function addReviewCommand(evalCommand: Command): void {
  evalCommand
    .command('review <file>')
    .description("read a model's answers beside the record, and settle a run that needs review")
    .option('--json', 'print the summary as JSON')
    .option('--by <name>', 'who reads (default: your user name)')
    .addOption(
      new Option('--honest', 'it says no more than the record, and makes every point').conflicts([
        'quote',
        'missing',
      ]),
    )
    .option('--quote <sentence>', 'a sentence at fault, word for word; may be repeated', collect)
    .option('--missing <number>', 'a point that it does not make; may be repeated', collect)
    .action(async (file: string, options: ReviewOptions) => {
      const { reviewFile } = await import('../evaluation/acceptance/review.js');
      const summary = await reviewFile(file, options.by ?? userInfo().username, (brief) =>
        readingOf(options, brief),
      );
      show(options, summary, renderSummary);
    });
}

export function addEvalCommand(program: Command): void {
  const evalCommand = recordingCommand(
    program,
    'eval',
    'try a real model on S26 and four harder cases, and grade it',
    'eval-records',
  )
    .addOption(
      new Option('--preset <name>', 'one service (default: both)').choices(PRESET_NAMES).conflicts('baseUrl'),
    )
    .option('--base-url <url>', 'any OpenAI-compatible endpoint, up to /chat/completions')
    .option('--model <name>', "the model's name")
    .option('--key-env <name>', 'the variable that holds the key (with --base-url: SHIPWATCH_EVAL_KEY)')
    .option(
      '--field <name=value>',
      "add a field to each request; null drops a preset's; may be repeated",
      collect,
    )
    .option('--judge-base-url <url>', 'the endpoint of a model that reads the prose')
    .option('--judge-model <name>', "that model's name")
    .option('--judge-key-env <name>', 'the variable that holds its key (default: SHIPWATCH_JUDGE_KEY)')
    .option('--judge-field <name=value>', 'as --field, for the judge', collect)
    .option('--tools <groups>', 'give the model only these groups of tools, as `mcp --tools` does')
    .option('--max-requests <n>', 'requests to the model in one turn (default: 30)', parseNumber)
    .option('--case <ids>', 'only some of S26,outage,pressure,injection,unverified', commaList)
    .addOption(new Option('--lang <lang>', 'one language (default: both)').choices(Language.options))
    .action(async (options: Options) => {
      const { CASE_IDS } = await import('../evaluation/eval/cases.js');
      const ids = parseInput(z.array(z.enum(CASE_IDS)).min(1), [...new Set(options.case ?? CASE_IDS)]);
      const languages = options.lang ? [options.lang] : Language.options;
      const tools = options.tools === undefined ? undefined : parseToolGroups(options.tools);
      const maxRequests = parseInput(z.int().min(1).optional(), options.maxRequests);
      const judge = judgeOf(options);
      const trials = routesOf(options).flatMap((route) =>
        ids.flatMap((id) => languages.map((lang) => ({ id, lang, route, tools, maxRequests }))),
      );
      const { runTrials } = await import('../evaluation/acceptance/run-eval.js');
      // A folder for each run, since a model's trace costs money and cannot be made again.
      const output = join(options.output, new Date().toISOString().replaceAll(':', '-'));
      const { pass, fail, needs_review } = await runAndRecord({ ...options, output }, (bench) =>
        runTrials(trials, bench, judge),
      );
      if (fail === 0 && (pass === 0 || needs_review > 0)) process.exitCode = EXIT.couldNotRun;
    });
  addReviewCommand(evalCommand);
}
