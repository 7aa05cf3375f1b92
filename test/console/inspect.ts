import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright';
import { expect } from 'vitest';
import { englishIn, FOR_PROGRAMS } from './wording.js';

/** What holds for every page. With SCREENSHOTS set to a folder, its picture is saved there. */
export async function inspect(page: Page) {
  const { name, lang, text, width, violations } = await page.evaluate(`(async () => {
    ${axe.source};
    const { violations } = await axe.run({ resultTypes: ['violations'] });
    const body = document.body.cloneNode(true);
    // What is there to be pasted elsewhere, or is marked as a diagnosis in English.
    for (const part of body.querySelectorAll('pre, .technical div')) part.remove();
    for (const part of body.querySelectorAll('*')) part.append('\\n');
    return {
      name: document.querySelector('main').dataset.page,
      lang: document.documentElement.lang,
      text: body.textContent,
      width: document.documentElement.scrollWidth,
      violations: violations.map(({ id, impact, nodes }) => ({ id, impact, first: nodes[0].html.slice(0, 200) })),
    };
  })()`);
  expect
    .soft(
      violations.filter(({ impact }) => impact === 'serious' || impact === 'critical'),
      name,
    )
    .toEqual([]);
  expect.soft(text, name).not.toMatch(FOR_PROGRAMS);
  if (lang === 'zh-CN') expect.soft(englishIn(text), name).toEqual([]);
  expect.soft(width, name).toBe(page.viewportSize()?.width);
  const folder = process.env.SCREENSHOTS;
  if (folder) {
    mkdirSync(folder, { recursive: true });
    await page.screenshot({ path: join(folder, `${name}-${lang}.png`), fullPage: true });
  }
  return name;
}
