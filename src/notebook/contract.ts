import { z } from 'zod';
import { ANY_ROLE, type Endpoint, shopField } from '../contract/endpoint.js';
import { RequestId, text } from '../domain/common/text.js';
import { AddedSource, Answer, Notebook, NotebookHealth, NotebookId, NotebookList } from './schemas.js';

export interface NotebookOutcome<T> {
  request_id: string;
  status: 'working' | 'done';
  result: T | null;
  next_step: string | null;
}

function outcomeOf<T>(result: z.ZodType<T>): z.ZodType<NotebookOutcome<T>> {
  return z.object({
    request_id: z.string(),
    status: z.enum(['working', 'done']),
    result: result.nullable().describe('Null while it is working.'),
    next_step: z.string().nullable(),
  });
}

const WRITERS = ['agent', 'admin'] as const;
const FileName = text(200).regex(/^[^/\\]+\.\w+$/, 'Give a name with its ending, and no folder');

const reading = { ...shopField, request_id: RequestId.optional().describe('Only to fetch a late result.') };
const writing = { ...shopField, request_id: RequestId, notebook_id: NotebookId };

export const notebookEndpoints = {
  notebookSetUp: {
    method: 'GET',
    path: '/v1/notebook',
    summary: 'Whether this token can use NotebookLM. The driver is experimental, and has met only a stand-in',
    roles: ANY_ROLE,
    input: z.strictObject({}),
    output: z.object({ set_up: z.boolean(), base_url: z.string().nullable() }),
  },
  notebookHealth: {
    method: 'GET',
    path: '/v1/notebook/health',
    summary: "Check NotebookLM's sign-in and selectors on its page",
    roles: ANY_ROLE,
    input: z.strictObject({ ...reading, notebook_id: NotebookId.optional() }),
    output: outcomeOf(NotebookHealth),
  },
  listNotebooks: {
    method: 'GET',
    path: '/v1/notebooks',
    summary: "The account's notebooks",
    roles: ANY_ROLE,
    input: z.strictObject(reading),
    output: outcomeOf(NotebookList),
  },
  getNotebook: {
    method: 'GET',
    path: '/v1/notebooks/{notebook_id}',
    summary: "A notebook's title and sources",
    roles: ANY_ROLE,
    input: z.strictObject({ ...reading, notebook_id: NotebookId }),
    output: outcomeOf(Notebook),
  },
  addNotebookSource: {
    method: 'POST',
    path: '/v1/notebooks/{notebook_id}/sources',
    summary: 'Add a URL, a text or a small file to a notebook, once',
    roles: WRITERS,
    input: z
      .strictObject({
        ...writing,
        // The page would take each line, or word, for a source of its own.
        url: text(2000)
          .regex(/^https?:\/\/\S+$/, 'Give one http or https address')
          .optional(),
        text: text(500_000).regex(/\S/, 'Give some text').optional(),
        file: z.strictObject({ name: FileName, base64: z.string().min(1).pipe(z.base64()) }).optional(),
      })
      .refine(
        ({ url, text, file }) => [url, text, file].filter(Boolean).length === 1,
        'Give exactly one of url, text and file',
      ),
    output: outcomeOf(AddedSource),
  },
  uploadNotebookSource: {
    method: 'POST',
    path: '/v1/notebooks/{notebook_id}/files',
    summary: 'Add the body as a file to a notebook, once',
    roles: WRITERS,
    upload: true,
    input: z.strictObject({ ...writing, name: FileName }),
    output: outcomeOf(AddedSource),
  },
  askNotebook: {
    method: 'POST',
    path: '/v1/notebooks/{notebook_id}/questions',
    summary: 'Ask a notebook, once. The same call fetches the answer later',
    roles: WRITERS,
    input: z.strictObject({ ...writing, question: text(10_000).regex(/\S/, 'Give a question') }),
    output: outcomeOf(Answer),
  },
} as const satisfies Record<string, Endpoint>;

/** Repeats a call under one request id until it has a result. The server waits between calls. */
export async function untilDone<T>(
  requestId: string,
  call: (requestId: string) => Promise<NotebookOutcome<T>>,
  onWait: (requestId: string) => void = () => {},
): Promise<T & { request_id: string }> {
  for (;;) {
    const { result } = await call(requestId);
    if (result) return { request_id: requestId, ...result };
    onWait(requestId);
  }
}
