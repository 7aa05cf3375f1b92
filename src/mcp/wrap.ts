import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { LosslessNumber, stringify } from 'lossless-json';
import { z } from 'zod';
import type { Client } from '../client/client.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import type { ListedCheck } from '../domain/page-checks/after.js';
import { noteFor, notVerified, parseExactly } from './after-call.js';
import { addVerdicts, admitVerdicts, isSuccess, isToolList, type Success } from './verdicts.js';

const REFRESH_EVERY_MS = 2000;
/** Counted from the call. Clients give up at 60 s, and an agent that hears nothing repeats its write. */
const REPLY_WITHIN_MS = 50_000;

/** As JSON, since 1 and "1" are two ids. */
const Id = z
  .union([z.string(), z.number(), z.instanceof(LosslessNumber)])
  .transform((id) => `${stringify(id)}`);
const Request = z.object({
  id: Id.optional(),
  method: z.string(),
  params: z.looseObject({ name: z.string().optional(), taskId: z.string().optional() }).optional(),
});
const Reply = z.object({ id: Id, method: z.undefined().optional(), result: z.unknown().optional() });
const Task = z.object({ taskId: z.string(), result: z.unknown().optional() });
const NewTask = z.union([z.object({ task: Task }).transform(({ task }) => task), Task]);

/** The checks for when the server cannot be asked. */
type Fallback = () => Promise<ListedCheck[] | undefined>;

interface ToolCall {
  tool: string;
  arguments: unknown;
}

/** A request whose reply may hold a tool's result: the call itself, or a question about the task that it became. */
interface OpenCall extends ToolCall {
  startedAt: number;
  cancel: AbortController;
}

function eachLine(stream: Readable, handle: (line: string) => void): Promise<unknown> {
  return once(createInterface({ input: stream, crlfDelay: Infinity }).on('line', handle), 'close');
}

/** A line that is not JSON is not ours to refuse. */
function parseLine(line: string): unknown {
  try {
    return parseExactly(line);
  } catch {
    return undefined;
  }
}

/** The registry's checks, kept fresh in the background so that no call waits for them. The last list outlasts an outage. */
function followChecks(client: Client, fallback: Fallback) {
  let known: ListedCheck[] | undefined;
  let problem = '';
  const refresh = (): Promise<void> =>
    client('listChecks', {}, { signal: AbortSignal.timeout(REFRESH_EVERY_MS) }).then(
      ({ items }) => {
        known = items;
      },
      async (error: unknown) => {
        known ??= await fallback();
        problem = messageOf(error);
      },
    );
  setInterval(refresh, REFRESH_EVERY_MS).unref();
  return { first: refresh(), current: () => ({ known, problem }) };
}

/**
 * Stands between an MCP client on stdio and a server. Every line is passed on as it came, at once, except the
 * result of a call that has a check, which gets the verdict, and the tool list, which gets room for it. Gives the server's exit status.
 */
export async function wrapServer(
  { command, args, env }: { command: string; args: string[]; env: Record<string, undefined> },
  client: Client,
  fallback: Fallback,
): Promise<number> {
  const server = execa(command, args, { env, stderr: 'inherit', buffer: false, reject: false });
  await once(server, 'spawn').catch((error: unknown) => {
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `Could not start ${command}: ${messageOf(error)}. Check the command after --.`,
    );
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => server.kill(signal));
  // The server's exit is what ends the wrapper, so a write that comes after it needs no report.
  server.stdin.on('error', () => {});

  const checks = followChecks(client, fallback);
  const calls = new Map<string, OpenCall>();
  const tasks = new Map<string, ToolCall>();
  const listings = new Set<string>();
  const checking = new Set<Promise<unknown>>();
  const toClient = (line: string): void => void process.stdout.write(`${line}\n`);
  const checksAfter = (tool: string): ListedCheck[] | undefined =>
    checks.current().known?.filter(({ after }) => after?.tool === tool);

  async function check(call: OpenCall, result: Success): Promise<void> {
    await checks.first;
    const due = checksAfter(call.tool);
    if (!due) {
      const why = `It could not be asked whether this tool has a check: ${checks.current().problem}`;
      return addVerdicts(result, [notVerified(null, why)]);
    }
    const left = Math.max(0, Math.round(call.startedAt + REPLY_WITHIN_MS - performance.now()));
    const signal = AbortSignal.any([call.cancel.signal, AbortSignal.timeout(left)]);
    const finished = { arguments: call.arguments, result };
    const notes = await Promise.all(due.map((each) => noteFor(client, each, finished, signal)));
    if (notes.length > 0) addVerdicts(result, notes);
  }

  function noteRequest(message: unknown): void {
    const { id, method, params = {} } = Request.safeParse(message).data ?? {};
    if (method === 'notifications/cancelled')
      calls.get(Id.safeParse(params.requestId).data ?? '')?.cancel.abort();
    if (id === undefined) return;
    if (method === 'tools/list') listings.add(id);
    const call =
      method === 'tools/call'
        ? { tool: params.name ?? '', arguments: params.arguments }
        : tasks.get(params.taskId ?? '');
    if (call) calls.set(id, { ...call, startedAt: performance.now(), cancel: new AbortController() });
  }

  /** Changes the message in place. Gives the work of that, or nothing if the message stays as it is. */
  function amend(message: unknown): Promise<unknown>[] {
    const { data: reply } = Reply.safeParse(message);
    if (!reply) return [];
    if (listings.delete(reply.id) && isToolList(reply.result))
      return [Promise.resolve(admitVerdicts(reply.result))];
    const call = calls.get(reply.id);
    if (!call) return [];
    const { data: task } = NewTask.safeParse(reply.result);
    if (task) tasks.set(task.taskId, call);
    const result = [reply.result, task?.result].find(isSuccess);
    if (result && checksAfter(call.tool)?.length !== 0)
      return [check(call, result).finally(() => calls.delete(reply.id))];
    calls.delete(reply.id);
    return [];
  }

  // A line holds one message, or a batch of them.
  function fromClient(line: string): void {
    server.stdin.write(`${line}\n`);
    for (const message of [parseLine(line)].flat()) noteRequest(message);
  }

  function fromServer(line: string): void {
    const parsed = parseLine(line);
    const changes = [parsed].flat().flatMap(amend);
    if (changes.length === 0) {
      toClient(line);
      return;
    }
    const work = Promise.all(changes).then(() => {
      checking.delete(work);
      toClient(stringify(parsed) ?? line);
    });
    checking.add(work);
  }

  void eachLine(process.stdin, fromClient).then(() => server.stdin.end());
  await eachLine(server.stdout, fromServer);
  await Promise.all(checking);
  process.stdin.destroy();
  return (await server).exitCode ?? 1;
}
