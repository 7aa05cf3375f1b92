// Saved pages and bare replies, for recordings.ts. What is right is counted in the file itself, without the driver.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { answerState } from '../../src/notebook/driver/answer-state.js';
import { viewAnswers } from '../../src/notebook/driver/chat-view.js';
import { toMarkdown } from '../../src/notebook/driver/markdown.js';
import { onPage, viewPage } from '../../src/notebook/driver/page-view.js';
import { listNotebooks } from '../../src/notebook/driver/read.js';
import { visit } from '../../src/notebook/driver/tab.js';
import { decodeAdded, decodeAnswer, decodeHistory } from '../../src/notebook/driver/wire/decode.js';
import { wireRefusal } from '../../src/notebook/driver/witnesses.js';
import { selectors, startBench } from './harness.js';

export function report(isRight: boolean, text: string) {
  console.log(`${isRight ? 'ok    ' : 'FAILED'} ${text}`);
  if (!isRight) process.exitCode = 1;
}

function filesIn(folder: string, ending: string) {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(ending)) : [];
  if (names.length === 0) console.log(`NOT RUN: ${folder} holds no ${ending} file`);
  return names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
}

export function checkReplies(folder: string) {
  for (const [name, body] of filesIn(folder, '.txt')) {
    const call = { names: [], request: '', status: 200, body, state: 'ended' } as const;
    const [[, rpc, payload, , , error]] = JSON.parse(body.split('\n').find((line) => line.startsWith('[[')));
    if (payload === null) {
      const heard = (rpc ? decodeAdded : decodeAnswer)(call, selectors);
      const { code } = wireRefusal(heard.status, rpc ? 'request' : 'question', selectors);
      report(heard.status === error[0], `${name}: ${heard.is} with status ${heard.status}, which is ${code}`);
      continue;
    }
    const exchanges = decodeHistory(call, selectors).value ?? [];
    const texts = exchanges.flatMap(({ question, answer }) => [answer?.value?.markdown, question]);
    const right = JSON.parse(payload)[0].map((turn) => turn[3] ?? turn[4][0][0]);
    const citations = exchanges.map(({ answer }) => answer?.value?.citations.length).join(', ');
    report(
      isDeepStrictEqual(texts, right),
      `${name}: ${exchanges.length} questions, each with its answer; citations ${citations}`,
    );
  }
}

const textsOf = (page, css) => page.$$eval(css, (all) => all.map((each) => each.textContent.trim()));

async function checkHome(tab, name) {
  const { notebooks } = await listNotebooks(tab);
  const own = await textsOf(tab.page, '.my-projects-container .project-button-title');
  const featured = await textsOf(tab.page, '.featured-project-title');
  await tab.locator.element(onPage, 'grid_view');
  report(
    isDeepStrictEqual(
      notebooks.map(({ title }) => title),
      own,
    ),
    `${name}: ${notebooks.length} notebooks, without the ${featured.length} featured ones`,
  );
}

async function checkChat(tab, name) {
  await visit(tab, '/');
  await tab.page.waitForLoadState();
  const { title, statedSourceCount } = await tab.locator.read(viewPage, null);
  const [heading, count] = await textsOf(tab.page, 'h2, [class*=source-count]');
  report(
    title === heading && statedSourceCount === Number.parseInt(count, 10),
    `${name}: "${title}", ${statedSourceCount} sources`,
  );

  const state = answerState(await tab.locator.read(viewAnswers, ''), 3, selectors);
  if (state.is !== 'ready') return report(false, `  its answer is ${state.is}: ${state.error.message}`);
  const markdown = toMarkdown(state.value.html);
  const attributes = (css, key) =>
    tab.page.$$eval(css, (all, key) => all.map((each) => each.getAttribute(key)), key);
  const formulas = await attributes('[data-math]', 'data-math');
  const cited = state.value.citations.map(({ number, source }) => `${number}: ${source}`);
  report(
    formulas.every((formula) => markdown.includes(formula)) &&
      isDeepStrictEqual(cited, await attributes('.citation-marker > span', 'aria-label')) &&
      !(await textsOf(tab.page, 'mat-icon')).some((icon) => markdown.includes(icon)),
    `  one finished answer, with ${formulas.length} formulas, no icon's name, and the citations ${JSON.stringify(cited)}`,
  );
  await tab.locator.element(onPage, 'more_citations');
}

export async function checkPages(folder: string) {
  const bench = await startBench();
  for (const [name, page] of filesIn(folder, '.html')) {
    await bench
      .on({ page }, async (tab) => {
        // A saved page still names Google's fonts and pictures.
        await tab.page.route(
          (url) => url.origin !== tab.baseUrl,
          (route) => route.abort(),
        );
        await (page.includes('<chat-panel') ? checkChat : checkHome)(tab, name);
        console.log(`       selectors that matched: ${JSON.stringify(tab.locator.matched)}`);
      })
      .catch((error) => report(false, `${name}: ${error.message}`));
  }
  await bench.close();
}
