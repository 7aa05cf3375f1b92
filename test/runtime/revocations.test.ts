import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';

import { PASSWORD } from '../console/people.js';
import { send, visitorsOf } from '../console/visitors.js';
import { spawnShipwatch, testLifetime } from '../support/harness.js';

test('a revocation outlasts a restart and a restore, and a restore elsewhere lists who has access', async () => {
  const lifetime = testLifetime();
  const folder = throwAwayFolder({ settings: { verify_tickets: false } }, lifetime);
  const backup = join(folder.cwd, 'before.backup');
  const first = await spawnShipwatch(folder, lifetime);
  const { id: leaver, login } = await visitorsOf(first, lifetime).person('A', 'owner', 'leaver');
  const bot = await first.admin('createToken', { shop: 'A', role: 'agent', name: 'bot' });
  await first.cli(['backup', backup]);
  const local = (await first.admin('listTokens', { shop: 'A' })).items.find(
    ({ is_local, role }) => is_local && role === 'agent',
  );
  for (const { id } of [bot, local]) await first.admin('revokeToken', { id });
  await first.admin('removePerson', { id: leaver });
  await first.kill('SIGTERM');

  const elsewhere = await first.cli(['restore', backup, '--data-dir', join(folder.cwd, 'elsewhere')]);
  expect(elsewhere.stdout).toMatch(/These have access.*leaver.*bot/s);
  expect((await first.cli(['restore', backup, '--replace'])).stdout).toContain('stays out');

  const second = await spawnShipwatch(folder, lifetime);
  await expect(second.as(bot.token)('listShops', {})).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  const signIn = await send(await visitorsOf(second, lifetime).visitor(), '/console/sign-in?do=password', {
    login,
    password: PASSWORD,
  });
  expect(signIn.status()).toBe(401);
  await expect(second.agent('listShops', {})).rejects.toThrow('--renew-local-tokens');
  await second.kill('SIGTERM');

  const third = await spawnShipwatch(folder, lifetime, ['--port', '0', '--renew-local-tokens']);
  expect((await third.agent('listShops', {})).items).toHaveLength(1);
});
