import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { stringify } from 'lossless-json';
import { z } from 'zod';
import type { Client } from '../client/client.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import type { ListedCheck } from '../domain/page-checks/after.js';
import { type Note, noteFor, notVerified, parseExactly } from './after-call.js';

const REFRESH_EVERY_MS = 2000;
/** Counted from the call. Clients give up at 60 s, and an agent that hears nothing repeats its write. */
const REPLY_WITHIN_MS = 50_000;

const Id = z.union([z.string(), z.number()]);
const ToolCall = z.object({
  id: Id,
  method: z.literal('tools/call'),
  params: z.object({ name: z.string() }),
});
const Cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: Id }),
});
const Reply = z.looseObject({ id: Id, method: z.undefined().optional() });
const Success = z.looseObject({
  result: z
    .looseObject({
      content: z.array(z.unknown()).optional(),
      structuredContent: z.looseObject({}).optional(),
      isError: z.literal(false).optional(),
    })
    // A reply with neither only says that a task has begun, or asks for more input.
    .refine(({ content, structuredContent }) => content ?? structuredContent),
});
const ToolList = z.object({
  result: z.object({
    tools: z.array(z.object({ name: z.string(), outputSchema: z.looseObject({}).optional() })),
  }),
});

interface OpenCall {
  tool: string;
  /** As it was sent. It is read again only if the tool has a check. */
  line: string;
  startedAt: number;
  cancel: AbortController;
}

function eachLine(stream: Readable, handle: (line: string) => void): Promise<unknown> {
  return once(createInterface({ input: stream, crlfDelay: Infinity }).on('line', handle), 'close');
}

/** A line that is not JSON is not ours to refuse. */
function messageIn(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The registry's checks, kept fresh in the background so that no call waits for them. The last list outlasts an outage. */
function followChecks(client: Client, fallback: ListedCheck[] | undefined) {
  let known: ListedCheck[] | undefined;
  let problem = '';
  const refresh = (): Promise<void> =>
    client('listChecks', {}, { signal: AbortSignal.timeout(REFRESH_EVERY_MS) }).then(
      ({ items }) => {
        known = items;
      },
      (error: unknown) => {
        known ??= fallback;
        problem = messageOf(error);
      },
    );
  setInterval(refresh, REFRESH_EVERY_MS).unref();
  return { first: refresh(), current: () => ({ known, problem }) };
}

/**
 * Stands between an MCP client on stdio and a server. Every line is passed on as it came, at once, except the
 * reply to a call that has a check: that gets the verdict added. Gives the server's exit status.
 */
export async function wrapServer(
  { command, args, env }: { command: string; args: string[]; env: Record<string, undefined> },
  client: Client,
  fallback: ListedCheck[] | undefined,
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
  const calls = new Map<string | number, OpenCall>();
  const checking = new Set<Promise<void>>();
  /** The tools whose structured result may hold a key that they did not declare. */
  const extensible = new Set<string>();
  const toClient = (line: string): void => void process.stdout.write(`${line}\n`);
  const checksAfter = (tool: string): ListedCheck[] | undefined =>
    checks.current().known?.filter(({ after }) => after?.tool === tool);

  async function withVerdicts(line: string, call: OpenCall): Promise<string> {
    await checks.first;
    const due = checksAfter(call.tool);
    if (due?.length === 0) return line;
    const reply = Success.parse(parseExactly(line));
    const { result } = reply;
    const { params } = z.object({ params: z.looseObject({}) }).parse(parseExactly(call.line));
    const left = Math.max(0, Math.round(call.startedAt + REPLY_WITHIN_MS - performance.now()));
    const signal = AbortSignal.any([call.cancel.signal, AbortSignal.timeout(left)]);
    const notes: Note[] = due
      ? await Promise.all(
          due.map((check) => noteFor(client, check, { arguments: params.arguments, result }, signal)),
        )
      : [
          notVerified(
            null,
            `It could not be asked whether this tool has a check: ${checks.current().problem}`,
          ),
        ];
    result.content = [
      ...(result.content ?? []),
      ...notes.map((note) => ({ type: 'text', text: JSON.stringify(note) })),
    ];
    // Some clients show a model only the structured result.
    if (result.structuredContent && extensible.has(call.tool)) result.structuredContent.shipwatch = notes;
    return stringify(reply) ?? line;
  }

  function fromClient(line: string): void {
    server.stdin.write(`${line}\n`);
    const message = messageIn(line);
    const { data: call } = ToolCall.safeParse(message);
    if (call)
      calls.set(call.id, {
        tool: call.params.name,
        line,
        startedAt: performance.now(),
        cancel: new AbortController(),
      });
    const { data: cancellation } = Cancellation.safeParse(message);
    if (!cancellation) return;
    calls.get(cancellation.params.requestId)?.cancel.abort();
    calls.delete(cancellation.params.requestId);
  }

  function fromServer(line: string): void {
    const message = messageIn(line);
    const { data: reply } = Reply.safeParse(message);
    const call = reply && calls.get(reply.id);
    if (!call) {
      for (const { name, outputSchema } of ToolList.safeParse(message).data?.result.tools ?? []) {
        const isOpen = !outputSchema || (outputSchema.additionalProperties ?? true) === true;
        isOpen ? extensible.add(name) : extensible.delete(name);
      }
      toClient(line);
    } else if (checksAfter(call.tool)?.length === 0 || !Success.safeParse(message).success) {
      calls.delete(reply.id);
      toClient(line);
    } else {
      const work = withVerdicts(line, call)
        .catch(() => line)
        .then((checked) => {
          calls.delete(reply.id);
          checking.delete(work);
          toClient(checked);
        });
      checking.add(work);
    }
  }

  void eachLine(process.stdin, fromClient).then(() => server.stdin.end());
  await eachLine(server.stdout, fromServer);
  await Promise.all(checking);
  process.stdin.destroy();
  return (await server).exitCode ?? 1;
}
