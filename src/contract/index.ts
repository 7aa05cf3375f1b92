import type { z } from 'zod';
import { keysOf } from '../domain/common/text.js';
import { notebookEndpoints } from '../notebook/contract.js';
import { adminEndpoints } from './admin.js';
import { agentEndpoints } from './agents.js';
import { chaseEndpoints } from './chases.js';
import { checkEndpoints } from './checks.js';
import { connectionEndpoints } from './connections.js';
import type { Endpoint } from './endpoint.js';
import { historyEndpoints } from './history.js';
import { importEndpoints } from './imports.js';
import { investigationEndpoints } from './investigations.js';
import { orderEndpoints } from './orders.js';
import { pageEndpoints } from './pages.js';
import { peopleEndpoints } from './people.js';
import { searchEndpoints } from './search.js';
import { sweepEndpoints } from './sweeps.js';
import { ticketEndpoints } from './tickets.js';
import { worklistEndpoints } from './worklist.js';

const all = {
  ...orderEndpoints,
  ...searchEndpoints,
  ...importEndpoints,
  ...historyEndpoints,
  ...investigationEndpoints,
  ...ticketEndpoints,
  ...chaseEndpoints,
  ...worklistEndpoints,
  ...agentEndpoints,
  ...pageEndpoints,
  ...checkEndpoints,
  ...sweepEndpoints,
  ...notebookEndpoints,
  ...adminEndpoints,
  ...peopleEndpoints,
  ...connectionEndpoints,
};

export type EndpointName = keyof typeof all;
/** What a caller sends. */
export type Asked<N extends EndpointName> = z.input<(typeof all)[N]['input']>;
/** The same, parsed, with its defaults filled in. */
export type Input<N extends EndpointName> = z.output<(typeof all)[N]['input']>;
export type Output<N extends EndpointName> = z.output<(typeof all)[N]['output']>;

export const ENDPOINTS: {
  [N in EndpointName]: Endpoint & { input: z.ZodType<Input<N>>; output: z.ZodType<Output<N>> };
} = all;

export const ENDPOINT_NAMES = keysOf(all);
