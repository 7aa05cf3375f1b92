import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { killEmbeddedTemporal, launch } from '../../src/evaluation/acceptance/process.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { builtFile } from '../../src/runtime/package.js';
import { readSettings } from '../../src/runtime/settings-file.js';
import { readTemporalTarget } from '../../src/runtime/temporal/target.js';
import { spawnShipwatch, testLifetime } from '../support/harness.js';

test('a first run, from the tour to Ctrl-C', async () => {
  const lifetime = testLifetime();
  const settings = { verify_tickets: false, shops: { A: {}, misspelt: {} } };
  const environment = throwAwayFolder({ settings }, lifetime);
  const localFile = join(environment.dataDir, 'local.json');
  const server = await spawnShipwatch(environment, lifetime, ['--port', '0']);
  expect(statSync(localFile).mode & 0o777).toBe(0o600);
  expect((await server.agent('listInvestigations', {})).total).toBe(0);
  expect(server.output().match(/"shop":.*does not exist/g)).toEqual([expect.stringContaining('"misspelt"')]);
  expect((await fetch(server.temporal_ui)).status).toBe(200);

  const second = launch(['serve', '--port', '0'], environment, lifetime);
  await second.prints(/already in use/);
  expect([await second.kill('SIGCONT'), existsSync(localFile)]).toEqual([3, true]);

  const [welcome] = await server.prints(/shipwatch is ready.*\/console\/join\S+\n/s);
  expect(welcome.trim().split('\n').length).toBeLessThanOrEqual(12);
  const inTour = async (list) => (await server.admin(list, { shop: 'tour' })).items;
  await expect.poll(() => inTour('listChases')).toMatchObject([{ status: 'awaiting_approval' }]);
  const [forSignals] = welcome.match(/show \S+ --signal/);
  const [approve] = await launch(forSignals.split(' '), environment, lifetime).prints(
    /\S+ workflow signal .*'\n/,
  );

  // While Temporal is away, reads still answer and nothing is taken for lost. Then it is started again.
  expect(await killEmbeddedTemporal(environment)).toBe(true);
  expect((await server.admin('listInvestigations', { shop: 'tour' })).items).toMatchObject([
    { status: 'awaiting_approval' },
  ]);
  await expect
    .poll(async () => (await execa(approve, { shell: true, cwd: '/', reject: false })).exitCode)
    .toBe(0);
  await expect.poll(() => inTour('listInvestigations')).toMatchObject([{ status: 'completed' }]);

  expect(await server.kill('SIGINT')).toBe(0);
  expect([await killEmbeddedTemporal(environment), existsSync(localFile)]).toEqual([false, false]);
  expect(server.output()).not.toContain(server.admin_token);
});

function folderWith(files: Record<string, string>, variables = {}) {
  const { cwd } = throwAwayFolder({ variables: { DATABASE_URL: 'postgres://unused' } }, testLifetime());
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return readEnvironment({ TEMPORAL_ADDRESS: undefined, TEMPORAL_ENV: undefined, ...variables }, cwd);
}

test.each([
  ['public_ulr: x', /public_ulr/],
  ['public_url: https://example.com/shipwatch', /public_url: .* no path/],
  ['approval: { expires_after: 3 days }', /approval.expires_after/],
  ['approval: { expires_after: 0h }', /approval.expires_after/],
  ['sweep: { skip_turned_down_for: 9999999d }', /sweep.skip_turned_down_for: .*3650d/],
  ['shops: { A: { desk: { kind: webhook, url: "https://erp.example.com", secret: x } } }', /shops.A.desk/],
  ['a: [', /could not be read/],
])('the setting %s is an error that names it', (content, message) => {
  expect(() => readSettings(folderWith({ 'shipwatch.yaml': content }))).toThrow(message);
});

test('TEMPORAL_ENV picks an entry of temporal.yaml, and variables override it', () => {
  const files = {
    'temporal.yaml':
      'env: { local: { address: "127.0.0.1:1" }, far: { address: "far.example.com:7233", namespace: shops } }',
  };
  expect(readTemporalTarget(folderWith(files))).toMatchObject({ embedded: true, namespace: 'default' });
  expect(readTemporalTarget(folderWith(files, { TEMPORAL_ADDRESS: '127.0.0.1:2' }))).toMatchObject({
    embedded: false,
  });
  expect(
    readTemporalTarget(folderWith(files, { TEMPORAL_ENV: 'far', TEMPORAL_API_KEY: 'key' })),
  ).toMatchObject({
    embedded: false,
    namespace: 'shops',
    connection: { address: 'far.example.com:7233', apiKey: 'key', tls: true },
  });
  expect(() => readTemporalTarget(folderWith(files, { TEMPORAL_ENV: 'nope' }))).toThrow(/only: local, far/);
});

test('TEMPORAL_TLS is a yes or a no, and a word that is neither does not turn TLS off', () => {
  const tlsWith = (TEMPORAL_TLS) => readTemporalTarget(folderWith({}, { TEMPORAL_TLS })).connection.tls;
  expect(['1', 'TRUE', 'false'].map(tlsWith)).toEqual([true, true, false]);
  expect(() => tlsWith('ture')).toThrow(/TEMPORAL_TLS/);
});

test("the log gives an error's causes, and none of their other fields", async () => {
  const script = `import { createLog } from '${pathToFileURL(builtFile('src/runtime/log.js'))}';
    const cause = Object.assign(new Error('permission denied'), { detail: 'a row' });
    createLog('warn').warn({ err: new Error('Failed to start Workflow', { cause }) });`;
  const { stderr } = await execa(process.execPath, ['--input-type=module', '-e', script]);
  expect(JSON.parse(stderr).err.cause.message).toBe('permission denied');
  expect(stderr).not.toContain('a row');
});
