import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, portOf } from '../../src/runtime/embedded/ports.js';

async function listenOn(port) {
  const server = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return portOf(server.address());
}

test('a free port is not given to a program that asks for any, and stays open to one that names it', async () => {
  // Left to chance, these would share about ten ports.
  const ours = [];
  const theirs = [];
  while (ours.length < 200) ours.push(await freePort());
  while (theirs.length < 200) theirs.push(await listenOn(0));
  expect(new Set([...ours, ...theirs]).size).toBe(400);
  expect(await listenOn(ours[0])).toBe(ours[0]);
});

test('the wanted port is given only while it is free', async () => {
  const wanted = await freePort();
  expect(await freePort(wanted)).toBe(wanted);
  await listenOn(wanted);
  expect(await freePort(wanted)).not.toBe(wanted);
});
