import { z } from 'zod';
import { RequestId, text } from '../domain/common/text.js';
import { Priority } from '../domain/history/signs.js';
import { Sweep } from '../domain/investigations/sweep.js';
import { Freshness, focusFields } from '../domain/orders/criteria.js';
import { ShopId } from '../domain/shops/shop.js';
import { ANY_ROLE, type Endpoint, langField, pageFields, pageShape, shopField } from './endpoint.js';

const ScheduleRef = z.strictObject({ ...shopField, name: ShopId });

const Chasing = z.boolean().describe('Also propose messages to the late fulfillers.');

const Schedule = z.object({
  name: z.string(),
  cron: z.string(),
  time_zone: z.string(),
  priority: Priority.nullable(),
  fulfiller: z.string().nullable(),
  chase: z.boolean(),
  state: z
    .enum(['active', 'paused', 'lost'])
    .describe('lost: Temporal no longer has it. Remove it, and add it again.'),
  next_run: z.string().nullable(),
});

export const sweepEndpoints = {
  startSweep: {
    method: 'POST',
    path: '/v1/sweeps',
    summary: 'Investigate every overdue order that nobody has dealt with, 100 at a time',
    roles: ['agent', 'admin'],
    input: z.strictObject({ ...shopField, request_id: RequestId, ...focusFields, chase: Chasing.optional() }),
    output: Sweep,
  },
  listSweeps: {
    method: 'GET',
    path: '/v1/sweeps',
    summary: 'List sweeps, newest first',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, ...pageFields, ...langField }),
    output: z.object({ ...pageShape, items: z.array(Sweep) }),
  },
  getSweep: {
    method: 'GET',
    path: '/v1/sweeps/{sweep_id}',
    summary: 'A sweep with its investigations',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, sweep_id: text(200), ...langField }),
    output: Sweep,
  },
  syncShop: {
    method: 'POST',
    path: '/v1/syncs',
    summary: "Fetch what has changed from the shop's live source. A repeat joins the sync under way",
    roles: ['admin'],
    input: z.strictObject(shopField),
    output: z.object({ status: z.enum(['running', 'done', 'failed']), freshness: Freshness }),
  },
  addSchedule: {
    method: 'POST',
    path: '/v1/schedules',
    summary: "Sweep on a schedule, in the shop's zone",
    roles: ['admin'],
    input: ScheduleRef.extend({
      ...focusFields,
      chase: Chasing.default(true),
      cron: text(200).regex(/^[\w*,/ -]+$/, 'must be a cron line, such as 0 8 * * 1-5'),
    }),
    output: Schedule,
  },
  listSchedules: {
    method: 'GET',
    path: '/v1/schedules',
    summary: 'List schedules',
    roles: ANY_ROLE,
    input: z.strictObject(shopField),
    output: z.object({ items: z.array(Schedule) }),
  },
  pauseSchedule: {
    method: 'PATCH',
    path: '/v1/schedules/{name}',
    summary: 'Pause a schedule, or let it run again',
    roles: ['admin'],
    input: ScheduleRef.extend({ paused: z.boolean() }),
    output: Schedule,
  },
  removeSchedule: {
    method: 'DELETE',
    path: '/v1/schedules/{name}',
    summary: 'Remove a schedule',
    roles: ['admin'],
    input: ScheduleRef,
    output: z.object({ removed: z.string() }),
  },
} as const satisfies Record<string, Endpoint>;
