import { EventEmitter } from 'node:events';
import type { PoolClient } from 'pg';

/** The channel on which a trigger names each investigation, sweep, look or add-on's request that moves on. */
const CHANNEL = 'shipwatch_changes';

/** Tells waiting requests when to read a row again. An announcement can be lost, so they also read on a timer. */
export class Changes {
  private readonly watchers = new EventEmitter().setMaxListeners(0);
  private listener: PoolClient | undefined;

  /** Gives the function that ends the watch. */
  watch(id: string, onChange: () => void): () => void {
    this.watchers.on(`row ${id}`, onChange);
    return () => this.watchers.off(`row ${id}`, onChange);
  }

  /** One of the pool's connections listens beside its other work, so an idle process holds none. */
  async listenIfNeeded(client: PoolClient): Promise<void> {
    if (this.listener || this.watchers.eventNames().length === 0) return;
    this.listener = client;
    client.on('notification', ({ payload }) => this.watchers.emit(`row ${payload}`));
    client.once('end', () => {
      this.listener = undefined;
    });
    // If the connection is broken, the statement that it was taken for says so.
    await client.query(`listen ${CHANNEL}`).catch(() => {});
  }
}
