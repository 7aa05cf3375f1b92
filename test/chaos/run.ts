// `npm run chaos`. docs/chaos.md describes the method.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { setUp } from '../../scripts/set-up.js';
import { parseInput } from '../../src/domain/common/text.js';
import { quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { allStarted } from '../../src/runtime/lifetime.js';
import { check } from './check.js';
import { GUARDS } from './copy.js';
import { type StormOptions, storm } from './storm.js';

const SHORT = { scaleOut: 72, embedded: 60 };
const VIOLATIONS_SHOWN = 5;

const flags = new Command('npm run chaos --')
  .option('--seed <n>', 'fixes the workload and the order of the kills', '1')
  .option('--investigations <n>', 'how many to run, from 60', '1000')
  .option('--page-checks <n>', 'after this many have started, check only a sample; from 60', '120')
  .option('--embedded', 'run `shipwatch serve` in place of two APIs and two workers', false)
  .addOption(
    new Option('--power-cuts <n>', 'cut the power so often, and strike no other blow; needs root').implies({
      embedded: true,
    }),
  )
  .option('--uid <n>', 'with --embedded or --power-cuts, root runs `serve` as this user')
  .addOption(
    new Option(
      '--harsh',
      'add partitions, delays, frozen processes, skewed clocks and a full disk; needs root',
    ).conflicts(['embedded', 'short']),
  )
  .addOption(
    new Option('--upgrade-from <checkout>', 'run an earlier release for the first half').conflicts([
      'embedded',
      'short',
      'harsh',
    ]),
  )

  .addOption(
    new Option('--short', 'a small run of each kind, side by side').conflicts(['investigations', 'embedded']),
  )
  .addOption(
    new Option('--remove-guard <name>', 'break the product, so that the run must fail').choices(
      Object.keys(GUARDS),
    ),
  )
  .parse()
  .opts();
const whole = z.coerce.number().int();
const enough = whole.min(SHORT.embedded);
const numbers = parseInput(
  z.object({
    seed: whole,
    investigations: enough,
    pageChecks: enough,
    powerCuts: whole.min(1).optional(),
    uid: whole.min(1).optional(),
  }),
  flags,
);

const spell = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ') || 'none';

function tally(words: string[]) {
  const counts: Record<string, number> = {};
  for (const word of words.toSorted()) counts[word] = (counts[word] ?? 0) + 1;
  return spell(counts);
}

/** Prints what a run did, and gives whether each rule held. A run that fails keeps its folder. */
async function run(options: StormOptions): Promise<boolean[]> {
  const began = Date.now();
  const folder = mkdtempSync(join(tmpdir(), 'shipwatch-chaos-'));
  const lifetime = quietLifetime();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => lifetime.stop().then(() => process.exit(3)));
  const { evidence, faults, retries } = await storm(options, folder, lifetime).finally(() => lifetime.stop());
  const { log, investigations, tickets, outcomes } = evidence;
  const results = Object.entries({
    ...check(evidence),
    'every kind of fault happened': Object.keys(faults).filter((fault) => faults[fault] === 0),
    'every investigation ran':
      investigations.length === options.investigations ? [] : [`${investigations.length} are on record`],
  });
  const wasBlocked = new Set(
    log.flatMap(({ answer }) => (answer?.status === 'blocked' ? [answer.workflow_id] : [])),
  );

  console.log(`
${options.embedded ? 'Embedded' : 'Scale-out'}, seed ${options.seed}: ${investigations.length} investigations in ${Math.round((Date.now() - began) / 1000)} s
  faults    ${spell(faults)}
  calls     ${log.length}; refused: ${tally(log.flatMap(({ error }) => error?.code ?? []))}
  retries   ${tally(retries)}
  statuses  ${tally(investigations.map(({ status }) => status))}; ${wasBlocked.size} blocked on the way; ${investigations.filter(({ checked }) => checked).length} passed a page check
  outcomes  ${tally(outcomes.map(({ outcome }) => outcome))}
  tickets   ${tally(tickets.filter(({ delivery }) => delivery === 'confirmed').map(({ desk }) => desk))}
  messages  ${tally(evidence.messages.map(({ outcome }) => outcome ?? 'cancelled'))}; ${evidence.mails.length} reached the mail server`);
  for (const [rule, violations] of results) {
    console.log(violations.length === 0 ? `  ok    ${rule}` : `  FAIL  ${rule} (${violations.length})`);
    for (const violation of violations.slice(0, VIOLATIONS_SHOWN)) console.log(`          ${violation}`);
  }
  const held = results.map(([, violations]) => violations.length === 0);
  if (held.includes(false)) {
    writeFileSync(join(folder, 'evidence.json'), JSON.stringify(evidence));
    console.log(`  The evidence and each process's log are in ${folder}`);
  } else rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  return held;
}

setUp();
const options = {
  ...numbers,
  embedded: flags.embedded,
  guard: flags.removeGuard,
  harsh: flags.harsh,
  upgradeFrom: flags.upgradeFrom,
};
const plans = flags.short
  ? [
      { ...options, investigations: SHORT.scaleOut, embedded: false },
      { ...options, investigations: SHORT.embedded, embedded: true },
    ]
  : [options];
if (options.guard)
  console.log(`Without the guard "${options.guard}", "${GUARDS[options.guard].breaks}" must fail.`);
const held = (await allStarted(plans.map(run))).flat();
const failed = held.filter((each) => !each).length;
console.log(`\n${held.length - failed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
