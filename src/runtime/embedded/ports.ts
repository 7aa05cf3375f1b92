import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';

export function portOf(address: AddressInfo | string | null): number {
  if (address === null || typeof address === 'string')
    throw new Error('The server is not listening on a port.');
  return address.port;
}

/**
 * Linux picks free ports at random, so it may give ours to another program before our server listens.
 * For a minute after a port has closed a connection, only a program that names that port can have it.
 */
async function reserve(probe: Server): Promise<void> {
  probe.on('connection', (socket) => socket.destroy());
  await once(connect(portOf(probe.address()), '127.0.0.1').resume(), 'close');
}

/** The wanted port if it is free on loopback, and otherwise any free one. */
export async function freePort(wanted = 0): Promise<number> {
  const probe = createServer().listen(wanted, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort();
  }
  const port = portOf(probe.address());
  if (process.platform === 'linux') await reserve(probe);
  await once(probe.close(), 'close');
  return port;
}
