// From the moment that the stand-in's page draws an answer as finished until the driver has it, with its citations.
import '../src/notebook/add-on.js';
import { ask } from '../src/notebook/driver/ask.js';
import { timingsOf } from '../src/notebook/runtime.js';
import { NotebookSettings } from '../src/notebook/settings.js';
import { journal, startBench } from '../test/notebook/harness.js';
import { NOTEBOOK, type Options } from '../test/notebook/stand-in.js';
import { type Figure, medians } from './measure.js';

const ROUNDS = 15;
const LIMIT_MS = 300;

const citations = [1, 2, 3, 4].map((number) => ({ source: 'Holds.pdf', passage: `Passage ${number}.` }));
const text = citations
  .map((_, index) => `${'Call the **shift lead**. '.repeat(17)}[${index + 1}]`)
  .join('\n\n');

export async function notebook({ lifetime }): Promise<Figure[]> {
  const bench = await startBench();
  lifetime.onStop(bench.close);
  const timings = timingsOf(NotebookSettings.parse({}));
  const withBoth: number[] = [];

  function side(options: Options, witnesses: string) {
    let round = 0;
    return async () => {
      // The end falls at another point between two looks each time.
      const at = 600 + ((round++ * 137) % timings.check);
      const frames = [
        { at: 0, text: text.slice(0, 200) },
        { at, text, final: true },
      ];
      const work = async (tab) => {
        const answer = await ask(tab, NOTEBOOK, 'Who releases a hold?', journal());
        const ms = Date.now() - (await tab.page.evaluate('window.finishedAt'));
        if (answer.witnesses.join() !== witnesses) throw new Error(`The witnesses were ${answer.witnesses}.`);
        if (answer.witnesses.length === 2) withBoth.push(ms);
        return ms;
      };
      return bench.on({ ...options, reply: () => ({ frames, citations }) }, work, timings);
    };
  }

  const sides = [side({}, 'page,wire'), side({ lagMs: 700 }, 'page,wire'), side({ wire: 'foreign' }, 'page')];
  const [both, lagging, pageOnly] = await medians(ROUNDS, sides, 0);
  const beside = { beside: 'the page-only rule', theirs: pageOnly, unit: 'ms' };
  return [
    { work: 'a NotebookLM answer, after the page shows it finished', ours: both, ...beside },
    { work: 'the same on a page that lags 700 ms', ours: lagging, ...beside },
    {
      work: `the slowest of those ${withBoth.length}`,
      ours: Math.max(...withBoth),
      beside: 'the limit',
      theirs: LIMIT_MS,
      unit: 'ms',
      target: 1,
    },
  ];
}
