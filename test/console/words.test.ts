import { expect, test } from 'vitest';
import { messageFor, refusalOf } from '../../src/console/refusals.js';
import { CONSOLE_WORDS } from '../../src/console/words/index.js';
import { ERROR_CODES, isCoreErrorCode, ShipwatchError } from '../../src/domain/common/errors.js';
import { WORDS_ON_PAGES } from '../../src/domain/words/on-pages.js';
import { englishIn, FOR_PROGRAMS } from './wording.js';

const readerOf = (lang: 'en' | 'zh-CN') => ({ lang, say: CONSOLE_WORDS[lang], words: WORDS_ON_PAGES[lang] });

test.each(Object.keys(ERROR_CODES).filter(isCoreErrorCode))(
  '%s is put to a person in both languages, whatever its message tells an agent',
  (code) => {
    const problem = refusalOf(
      new ShipwatchError(code, 'Call list_overdue_orders, or run `shipwatch overdue --shop A`.'),
    );
    const [english, chinese] = [messageFor(problem, readerOf('en')), messageFor(problem, readerOf('zh-CN'))];
    // The cause, and then the next step.
    expect(english).toMatch(/^[A-Z].+\. [A-Z].+\.$/);
    expect(chinese).toMatch(/\p{Script=Han}.*。$/u);
    expect(englishIn(chinese)).toEqual([]);
    for (const message of [english, chinese]) expect(message).not.toMatch(FOR_PROGRAMS);
  },
);

/** Every phrase. One that takes facts is given a list, which passes for a number or a text too. */
function phrasesIn(table: object): string[] {
  return Object.values(table).flatMap((entry) => {
    if (typeof entry === 'function') return entry([2], [2], [2]);
    return typeof entry === 'string' ? entry : phrasesIn(entry);
  });
}

test("none of the pages' own phrases names a flag or a tool, or is left in English", () => {
  const [english, chinese] = [phrasesIn(CONSOLE_WORDS.en), phrasesIn(CONSOLE_WORDS['zh-CN'])];
  expect(english.length).toBeGreaterThan(400);
  expect([...english, ...chinese].filter((phrase) => FOR_PROGRAMS.test(phrase))).toEqual([]);
  expect(chinese.flatMap(englishIn)).toEqual([]);
});
