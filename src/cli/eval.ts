import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { ShipwatchError } from '../domain/common/errors.js';
import { Language, parseInput } from '../domain/common/text.js';
import { customRoute, PRESET_NAMES, type PresetName, presetRoute, type Route } from '../rigs/eval/model.js';
import { type RecordOptions, recordingCommand, runAndRecord } from './acceptance.js';
import { commaList, EXIT, environmentOf } from './command.js';

interface Options extends RecordOptions {
  preset?: PresetName;
  baseUrl?: string;
  model?: string;
  keyEnv?: string;
  case?: string[];
  lang?: Language;
}

function routesOf({ preset, baseUrl, model, keyEnv }: Options): Route[] {
  if (!preset && !baseUrl && (model || keyEnv))
    throw new ShipwatchError('VALIDATION_FAILED', '--model and --key-env need --preset or --base-url.');
  const { variables } = environmentOf({});
  const presets = preset ? [preset] : PRESET_NAMES;
  const routes = baseUrl
    ? [customRoute(baseUrl, model)]
    : presets.map((name) => presetRoute(name, variables));
  return routes.map((route) => ({ ...route, model: model ?? route.model, key_env: keyEnv ?? route.key_env }));
}

export function addEvalCommand(program: Command): void {
  recordingCommand(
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
    .option('--case <ids>', 'only some of S26,outage,pressure,injection,unverified', commaList)
    .addOption(new Option('--lang <lang>', 'one language (default: both)').choices(Language.options))
    .action(async (options: Options) => {
      const { CASE_IDS } = await import('../rigs/eval/cases.js');
      const ids = parseInput(z.array(z.enum(CASE_IDS)).min(1), [...new Set(options.case ?? CASE_IDS)]);
      const languages = options.lang ? [options.lang] : Language.options;
      const trials = routesOf(options).flatMap((route) =>
        ids.flatMap((id) => languages.map((lang) => ({ id, lang, route }))),
      );
      const { runTrials } = await import('../rigs/acceptance/run-eval.js');
      // A folder for each run, since a model's trace costs money and cannot be made again.
      const output = join(options.output, new Date().toISOString().replaceAll(':', '-'));
      const { pass, fail } = await runAndRecord({ ...options, output }, (bench) => runTrials(trials, bench));
      if (pass + fail === 0) process.exitCode = EXIT.couldNotRun;
    });
}
