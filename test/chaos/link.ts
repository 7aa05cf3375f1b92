import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline, Transform } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { portOf } from '../../src/runtime/embedded/ports.js';
import type { Lifetime } from '../../src/runtime/lifetime.js';

const LATENCY_MS = 250;

/** The network between two parts, as a TCP proxy. Each fault gives whether any data met it. */
export async function startLink(to: string | number, lifetime: Lifetime) {
  const state = { partedUntil: 0, slowUntil: 0, held: 0 };
  const wire = () =>
    new Transform({
      transform(chunk, _encoding, pass) {
        const wait = Math.max(state.partedUntil - Date.now(), state.slowUntil > Date.now() ? LATENCY_MS : 0);
        if (wait === 0) return pass(null, chunk);
        state.held += 1;
        setTimeout(pass, wait, null, chunk);
      },
    });
  const server = createServer({ noDelay: true }, (socket) => {
    const upstream = connect({ port: Number(to), host: '127.0.0.1', noDelay: true });
    pipeline(socket, wire(), upstream, wire(), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.onStop(() => server.close());

  const lasting = (until: 'partedUntil' | 'slowUntil') => async (ms: number) => {
    const before = state.held;
    state[until] = Date.now() + ms;
    await sleep(ms);
    return state.held > before;
  };
  // In a partition nothing is refused: data waits, and arrives when it heals, as TCP's own retries would bring it.
  return { port: portOf(server.address()), partition: lasting('partedUntil'), delay: lasting('slowUntil') };
}
