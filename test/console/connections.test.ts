import { expect, onTestFinished, test } from 'vitest';
import { CONSOLE_WORDS } from '../../src/console/words/index.js';
import { listen } from '../support/listen.js';
import { inspect } from './inspect.js';
import { fill, follow, press, startConsole, textOf } from './people.js';

const { shipwatch, signedIn } = await startConsole({
  settings: {
    allow_addresses: ['127.0.0.1'],
    shops: { A: { notices: [{ kind: 'wecom', url_env: 'BOT' }] } },
  },
});

test('on a phone and in Chinese, a desk is refused, mended, moved and removed, and the file stays read-only', async () => {
  const say = CONSOLE_WORDS['zh-CN'].settings.connections;
  const desk = await listen((_request, _body, response) => response.writeHead(401).end());
  onTestFinished(desk.close);
  const page = await signedIn(shipwatch.admin_token, '/console/A/connections', {
    locale: 'zh-CN',
    viewport: { width: 360, height: 740 },
  });
  expect(await textOf(page, '#connection-notice-1')).toContain(say.readOnly);
  expect(await textOf(page, '#connection-notice-1')).not.toContain(say.remove);

  await follow(page, say.connect('Redmine'));
  await fill(page, { url: desk.url, project: 'No Such', password_key: 'hunter2' });
  await press(page, say.saveAndTest);
  expect(await page.getByRole('alert').innerText()).toContain('请填写“项目”');
  expect(await page.locator('[name=url]').inputValue()).toBe(desk.url);
  expect(await page.content()).not.toContain('hunter2');
  await fill(page, { project: 'late', password_key: 'hunter2' });
  await press(page, say.saveAndTest);
  expect(await textOf(page, '#connection-desk [role=alert]')).toContain(say.causes.BAD_CREDENTIALS);
  await inspect(page);

  await follow(page, say.change);
  await fill(page, { url: `${desk.url}/elsewhere` });
  await press(page, say.saveAndTest);
  expect(await page.getByRole('alert').innerText()).toContain('不会发往新地址');
  await inspect(page);
  await follow(page, say.back);
  await page.getByText(say.remove, { exact: true }).click();
  await press(page, say.removeYes);
  expect(await textOf(page, '#connection-desk')).toContain(say.kinds.builtin);
});
