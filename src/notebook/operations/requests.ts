import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type { Input } from '../../contract/index.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { errorOf } from '../../domain/common/problem.js';
import { workflowIdOf } from '../../domain/proposals/ids.js';
import { shopOf } from '../../operations/access.js';
import type { Call, Operation } from '../../operations/context.js';
import { readUntil } from '../../operations/waiting.js';
import { type Settings, settingsOfShop } from '../../settings/settings.js';
import type { NotebookOutcome } from '../contract.js';
import {
  AddedSource,
  Answer,
  MAX_SOURCE_BYTES,
  type NewSource,
  Notebook,
  NotebookHealth,
  type NotebookJob,
  NotebookList,
} from '../schemas.js';
import { notebookFor } from '../settings.js';
import { claimRequest, getRequest, hashOfJob, markErrorTold, reopenRequest } from '../store/requests.js';
import { keepRunning } from './workflow.js';

/** The playbooks of other shops. For a shop, they do not exist. */
function hiddenFrom(shopId: string | null, settings: Settings): Set<string> {
  if (shopId === null) return new Set();
  const own = settingsOfShop(settings, shopId).playbook?.toLowerCase();
  const playbooks = Object.values(settings.shops).flatMap(({ playbook }) => playbook?.toLowerCase() ?? []);
  return new Set(playbooks.filter((id) => id !== own));
}

/** `hide` takes out of a result what it says of other shops' playbooks. */
async function request<T>(
  call: Call,
  { shop, request_id = randomUUID() }: { shop?: string; request_id?: string },
  job: NotebookJob,
  Result: z.ZodType<T>,
  hide: (result: T, hidden: Set<string>) => T = (result) => result,
): Promise<NotebookOutcome<T>> {
  const { db, caller } = call;
  const shopId = caller.shop_id === null && shop === undefined ? null : (await shopOf(call, shop)).id;
  const settings = notebookFor(call.settings.notebook, shopId);
  if (settings instanceof ShipwatchError) throw settings;
  const hidden = hiddenFrom(shopId, call.settings);
  if (job.kind !== 'list' && job.notebook_id && hidden.has(job.notebook_id)) {
    const detail = `Shop ${shopId} has no notebook ${job.notebook_id}. Take an id from its list of notebooks.`;
    throw new ShipwatchError('NOT_FOUND', detail);
  }

  const id = workflowIdOf('notebook', shopId ?? '', request_id);
  let stored = await claimRequest(db, id, shopId, job);
  if (stored.job_hash !== hashOfJob(job)) {
    throw new ShipwatchError(
      'REQUEST_CONFLICT',
      'This request_id was used for something else. Repeat that call, or take a new request_id.',
    );
  }
  // A failure is reported once. A call after that is a retry, and starts a new round.
  if (stored.error_told) stored = await reopenRequest(db, stored);
  if (stored.status === 'working') {
    await keepRunning(call, settings, stored);
    stored = await readUntil(call, {
      id,
      read: () => getRequest(db, id),
      isDone: ({ status }) => status !== 'working',
    });
  }
  if (stored.error) {
    await markErrorTold(db, stored);
    throw errorOf(stored.error, { request_id });
  }
  if (stored.status === 'done') {
    if (stored.result === null) {
      const detail =
        'This request is older than notebook.keep_answers, and has been erased. Use a new request_id.';
      throw new ShipwatchError('NOT_FOUND', detail, { request_id });
    }
    return { request_id, status: 'done', result: hide(Result.parse(stored.result), hidden), next_step: null };
  }
  call.markAs('accepted');
  const next_step =
    'There is no result yet. Repeat the same call with this request_id: nothing is sent twice.';
  return { request_id, status: 'working', result: null, next_step };
}

export const notebookSetUp: Operation<'notebookSetUp'> = async ({ settings, caller }) => {
  const notebook = notebookFor(settings.notebook, caller.shop_id);
  return notebook instanceof ShipwatchError
    ? { set_up: false, base_url: null }
    : { set_up: true, base_url: notebook.base_url };
};

export const notebookHealth: Operation<'notebookHealth'> = (call, input) =>
  request(
    call,
    input,
    { kind: 'health', notebook_id: input.notebook_id },
    NotebookHealth,
    (health, hidden) =>
      health.notebook_id && hidden.has(health.notebook_id) ? { ...health, notebook_id: null } : health,
  );

export const listNotebooks: Operation<'listNotebooks'> = (call, input) =>
  request(call, input, { kind: 'list' }, NotebookList, (list, hidden) => ({
    ...list,
    notebooks: list.notebooks.filter(({ notebook_id }) => !hidden.has(notebook_id)),
  }));

export const getNotebook: Operation<'getNotebook'> = (call, input) =>
  request(call, input, { kind: 'get', notebook_id: input.notebook_id }, Notebook);

export const askNotebook: Operation<'askNotebook'> = (call, input) =>
  request(call, input, { kind: 'ask', notebook_id: input.notebook_id, question: input.question }, Answer);

function sourceOf({ url, text = '', file }: Input<'addNotebookSource'>): NewSource {
  if (file) return { kind: 'file', ...file };
  return url ? { kind: 'url', url } : { kind: 'text', text };
}

export const addNotebookSource: Operation<'addNotebookSource'> = (call, input) =>
  request(call, input, { kind: 'add', notebook_id: input.notebook_id, source: sourceOf(input) }, AddedSource);

async function base64Of(file: Readable | undefined): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The stream stays open after a refusal, so that the client can finish sending and read the error.
  for await (const chunk of file?.iterator({ destroyOnReturn: false }) ?? []) {
    size += chunk.length;
    if (size > MAX_SOURCE_BYTES) {
      throw new ShipwatchError(
        'TOO_LARGE',
        `A source may hold at most ${MAX_SOURCE_BYTES / 2 ** 20} MiB. Add it in NotebookLM itself.`,
      );
    }
    chunks.push(chunk);
  }
  if (size === 0) throw new ShipwatchError('VALIDATION_FAILED', 'The file is empty. Send it as the body.');
  return Buffer.concat(chunks).toString('base64');
}

export const uploadNotebookSource: Operation<'uploadNotebookSource'> = async (call, { name, ...input }) =>
  addNotebookSource(call, { ...input, file: { name, base64: await base64Of(call.file) } });
