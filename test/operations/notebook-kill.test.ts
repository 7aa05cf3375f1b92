import { execa } from 'execa';
import { expect, test } from 'vitest';
import { untilDone } from '../../src/notebook/contract.js';
import { NOTEBOOK, says } from '../notebook/stand-in.js';
import { newEnvironment, spawnShipwatch, testLifetime } from '../support/harness.js';
import { echo, standInFor } from './notebook-harness.js';

test('a kill in mid-ask posts no second question, and a kill in mid-add adds no second source', async () => {
  const lifetime = testLifetime();
  const question = 'holds';
  const { standIn, notebook } = await standInFor(lifetime, {
    history: [{ question, ...says('An old answer.') }],
    reply: (asked) => echo(asked, 3000),
    sourceMs: 3000,
  });
  const { environment } = await newEnvironment(lifetime, { settings: { notebook } });
  const asks = ({ agent }) =>
    untilDone('ask', (request_id) => agent('askNotebook', { request_id, notebook_id: NOTEBOOK, question }));
  const adds = ({ agent }, text) =>
    untilDone(text, (request_id) => agent('addNotebookSource', { request_id, notebook_id: NOTEBOOK, text }));
  const browsers = async () =>
    (await execa('ps', ['-ww', '-eo', 'args'])).stdout
      .split('\n')
      .filter((line) => line.includes(`--user-data-dir=${environment.dataDir}`));

  async function killDuring(call, arrivals) {
    const server = await spawnShipwatch(environment, lifetime);
    const outcome = call(server).catch((error) => error.code);
    await expect.poll(() => arrivals.length).toBe(1);
    expect(await browsers()).not.toEqual([]);
    await server.kill();
    expect(await outcome).toBe('OUTCOME_UNKNOWN');
    await expect.poll(browsers).toEqual([]);
  }
  await killDuring(asks, standIn.questions);
  await killDuring((server) => adds(server, 'first'), standIn.added);

  // A new add comes before the killed one's retry, and must not be taken for it.
  standIn.options.sourceMs = 0;
  const server = await spawnShipwatch(environment, lifetime);
  const [second, first, answer] = await Promise.all([
    adds(server, 'second'),
    adds(server, 'first'),
    asks(server),
  ]);
  expect(answer.answer).toBe('About holds[1]');
  expect([first.source_count, second.source_count]).toEqual([3, 4]);
  expect(standIn.questions).toHaveLength(1);
  expect(standIn.added.map(({ content }) => content)).toEqual(['first', 'second']);
}, 240_000);
