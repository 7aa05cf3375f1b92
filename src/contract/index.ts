import type { z } from 'zod';
import { keysOf } from '../domain/common/text.js';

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

const core = {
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

  ...adminEndpoints,
  ...peopleEndpoints,
  ...connectionEndpoints,
};

type CoreEndpoints = typeof core;
export type CoreEndpointName = keyof CoreEndpoints;

/** An add-on declares its endpoints here, and adds them to `ENDPOINTS`. */
export interface Endpoints extends CoreEndpoints {}
export type EndpointName = keyof Endpoints;
/** What a caller sends. */
export type Asked<N extends EndpointName> = z.input<Endpoints[N]['input']>;
/** The same, parsed, with its defaults filled in. */
export type Input<N extends EndpointName> = z.output<Endpoints[N]['input']>;
export type Output<N extends EndpointName> = z.output<Endpoints[N]['output']>;

export const ENDPOINTS: {
  [N in EndpointName]: Endpoint & { input: z.ZodType<Input<N>>; output: z.ZodType<Output<N>> };
} = core as Endpoints;

export const endpointNames = (): EndpointName[] => keysOf(ENDPOINTS);
