import { chromium } from 'playwright';
import { launchOptions } from '../../src/browser/launch.js';
import { ask } from '../../src/notebook/driver/ask.js';
import { loadSelectors } from '../../src/notebook/driver/selectors.js';
import { createTab, type Timings } from '../../src/notebook/driver/tab.js';
import { NOTEBOOK, type Options, startStandIn } from './stand-in.js';

/** Looks come quickly, and deadlines are far off. A test that expects a timeout shortens that one. */
export const TIMINGS: Timings = {
  check: 80,
  quiet: 200,
  optional: 2500,
  load: 30_000,
  answer: 30_000,
  source: 30_000,
};

/** With these classes gone, no selector finds anything of an answer. */
export const ANSWER_CLASSES = [
  'chat-message-pair',
  'from-user-container',
  'to-user-container',
  'message-text-content',
  'message-actions',
  'citation-marker',
];

export const selectors = loadSelectors();

export function journal<Note>() {
  const kept = {
    earlier: undefined as Note | undefined,
    receipt: undefined,
    async keep(receipt) {
      kept.receipt = receipt;
    },
    async note(note: Note) {
      kept.earlier = note;
    },
  };
  return kept;
}

/** An attempt that dies as soon as it has noted that the stream began. */
export async function interrupt(tab, notes, question: string) {
  const crash = new Error('crash');
  const keep = (receipt) => notes.keep(receipt).then(() => Promise.reject(crash));
  const outcome = await ask(tab, NOTEBOOK, question, { ...notes, keep }).catch((error) => error);
  if (outcome !== crash) throw new Error(`The attempt was not interrupted: ${outcome}`);
}

/** One Chromium, in which each case gets a stand-in and a tab of its own. */
export async function startBench() {
  const browser = await chromium.launch(await launchOptions());
  const context = await browser.newContext({ viewport: { width: 1250, height: 700 } });
  return {
    async on(options: Options, work, timings: Partial<Timings> = {}) {
      const [standIn, page] = await Promise.all([startStandIn(options), context.newPage()]);
      const hosts = { app: [], sign_in: [standIn.signInHost] };
      try {
        const site = { baseUrl: standIn.url, selectors: { ...selectors, hosts } };
        return await work(await createTab(page, site, { ...TIMINGS, ...timings }), standIn);
      } finally {
        await page.close();
        standIn.close();
      }
    },
    close: () => browser.close(),
  };
}
