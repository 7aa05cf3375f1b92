import { isDeepStrictEqual } from 'node:util';
import type { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { z } from 'zod';
import type { LocalServer, Role } from '../../domain/shops/access.js';
import { connectMcp, useTool } from '../../mcp/connect.js';
import type { Lifetime } from '../../runtime/lifetime.js';
import { type Instance, openInstance, type SharedParts } from './instance.js';

export { BASELINE } from '../eval/trace-rules.js';

export interface Scenario {
  id: string;
  purpose: string;
  expected: string;
  /** What it may write. A scenario that writes nothing shares its instance with the others of that kind. */
  writes: string | null;
  run: (stage: Stage) => Promise<void>;
}

/** What happened, as it happened. */
export type Step =
  | { kind: 'http'; as: string; method: string; path: string; sent?: unknown; status: number; body: unknown }
  | { kind: 'mcp'; tool: string; input: object; is_error: boolean; body: unknown }
  | { kind: 'action'; text: string }
  | { kind: 'check'; claim: string; expected: unknown; held: boolean };

/** Objects match on the keys that the pattern has, arrays item by item, and text by a regular expression too. */
function matches(value: unknown, pattern: unknown): boolean {
  if (pattern instanceof RegExp) return typeof value === 'string' && pattern.test(value);
  if (Array.isArray(pattern)) {
    return (
      Array.isArray(value) &&
      value.length === pattern.length &&
      pattern.every((each, index) => matches(value[index], each))
    );
  }
  if (typeof pattern !== 'object' || pattern === null) return isDeepStrictEqual(value, pattern);
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.entries(pattern).every(([key, each]) => matches(Reflect.get(value, key), each))
  );
}

const showPatterns = (_key: string, value: unknown): unknown =>
  value instanceof RegExp ? String(value) : value === undefined ? '(absent)' : value;

export interface Reply {
  status: number;
  body: unknown;
}

/** Lets a scenario act as a user would, over real HTTP and a real MCP client, and keeps the evidence. */
export class Stage {
  readonly steps: Step[] = [];
  /** Set by a scenario that runs a server of its own. */
  server: LocalServer | undefined;
  private opened: Promise<Instance> | undefined;
  private mcp: Promise<McpClient> | undefined;

  constructor(
    readonly parts: SharedParts,
    readonly lifetime: Lifetime,
    private readonly open: () => Promise<Instance> = () => openInstance(parts, {}, lifetime),
  ) {}

  instance(): Promise<Instance> {
    this.opened ??= this.open();
    return this.opened;
  }

  /** As one of shop A's roles, with no token, or with a wrong one. Text is sent as a file, and an object as JSON. */
  async http(
    as: Role | 'nobody' | 'stranger',
    method: string,
    path: string,
    sent?: object | string,
  ): Promise<Reply> {
    const { url, shops, admin_token } = this.server ?? (await this.instance());
    const token = {
      agent: shops.A?.agent_token,
      approver: shops.A?.approver_token,
      admin: admin_token,
      stranger: 'wrong',
      nobody: undefined,
    }[as];
    const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
    if (sent) headers.set('content-type', typeof sent === 'string' ? 'text/csv' : 'application/json');
    const response = await fetch(url + path, {
      method,
      headers,
      body: typeof sent === 'object' ? JSON.stringify(sent) : sent,
    });
    const reply = { status: response.status, body: await response.json() };
    this.steps.push({ kind: 'http', as, method, path, sent, ...reply });
    return reply;
  }

  /** As shop A's agent over HTTP, unless another client is given. */
  async tool(tool: string, input: object, client?: McpClient): Promise<{ isError: boolean; body: unknown }> {
    const { isError, text } = await useTool(client ?? (await this.agentOverMcp()), tool, input);
    const body: unknown = JSON.parse(text);
    this.steps.push({ kind: 'mcp', tool, input, is_error: isError, body });
    return { isError, body };
  }

  did(text: string): void {
    this.steps.push({ kind: 'action', text });
  }

  check(claim: string, value: unknown, pattern: unknown): void {
    const held = matches(value, pattern);
    const expected = JSON.stringify(pattern, showPatterns);
    this.steps.push({ kind: 'check', claim, expected: JSON.parse(expected), held });
    if (!held)
      throw new Error(
        `Not so: ${claim}. Expected ${expected}, and saw ${JSON.stringify(value)?.slice(0, 3000)}`,
      );
  }

  private agentOverMcp(): Promise<McpClient> {
    this.mcp ??= this.instance().then(async ({ url, shops }) => {
      const client = await connectMcp({ url, token: shops.A?.agent_token ?? '' });
      this.lifetime.onStop(() => client.close());
      return client;
    });
    return this.mcp;
  }
}

/** Patterns for `check`: a 200, a tool's result, and an error by its status and code. */
export const ok = (body: unknown): object => ({ status: 200, body });
export const toolResult = (body: unknown): object => ({ isError: false, body });
export const refusal = (status: number, code: string): object => ({ status, body: { code } });

export function workflowIdIn({ body }: { body: unknown }): string {
  return z.object({ workflow_id: z.string() }).parse(body).workflow_id;
}
