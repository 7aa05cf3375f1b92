import type { Readable } from 'node:stream';
import type { Client } from '@temporalio/client';
import type { FastifyBaseLogger } from 'fastify';
import type { EndpointName, Input, Output } from '../contract/index.js';
import type { Caller } from '../domain/shops/access.js';
import type { Settings } from '../settings/settings.js';
import type { Changes } from '../store/changes.js';
import type { Db } from '../store/db.js';

export interface Context {
  db: Db;
  changes: Changes;
  temporal: Client;
  installationId: string;
  settings: Settings;
  /** The key of approval proofs. */
  secret: string;
  log: FastifyBaseLogger;
  /** The address used in links. */
  publicUrl: string;
  temporalUi: string | null;
  /** Whether Temporal has our search attributes. */
  searchable: boolean;
  /** A `temporal` program and the flags that point it at our server. */
  temporalCommand: string[];
  /** The Temporal SDK's metrics, where a worker runs in this process. */
  sdkMetrics?: () => Promise<string>;
  onShopAdded?: (shopId: string) => Promise<void>;
}

/** One request by one caller. */
export interface Call extends Context {
  caller: Caller;
  /** The answer is for a person at a page, so its words name no command. */
  isFromPage?: boolean;
  /** The body of an upload. */
  file?: Readable;
  /** Says that the answer is a new thing, or that the work is accepted but not finished. */
  markAs: (outcome: 'created' | 'accepted') => void;
}

export type Operation<N extends EndpointName> = (call: Call, input: Input<N>) => Promise<Output<N>>;
