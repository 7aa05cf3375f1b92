import { setTimeout as sleep } from 'node:timers/promises';
import { fetch } from 'undici';
import { z } from 'zod';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { parseInput } from '../../domain/common/text.js';
import { proxyingAgent } from '../../runtime/proxies.js';

/** Any OpenAI-compatible chat endpoint. */
export interface Route {
  name: PresetName | 'custom';
  base_url: string;
  model: string;
  key_env: string;
  /** Added to each request. Null leaves a preset's field out. */
  fields?: Record<string, unknown>;
}

export const PRESET_NAMES = ['openai', 'deepseek'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

const PRESETS = {
  openai: {
    base_url: 'https://api.openai.com/v1',
    model: 'gpt-6-luna',
    prefix: 'OPENAI',
    // Chat completions take tools from its newer models only if they do not reason.
    fields: { reasoning_effort: 'none' },
  },
  deepseek: { base_url: 'https://api.deepseek.com', model: 'deepseek-flash', prefix: 'DEEPSEEK', fields: {} },
};

/** The address goes into the records, so it may hold no secret. */
const Address = z.object({
  base_url: z.url({ protocol: /^https?$/ }).regex(/^[^@?]+$/, 'must hold no password and no query'),
  model: z.string('must be given'),
});

export function presetRoute(name: PresetName, variables: Record<string, string>, chosen?: string): Route {
  const { prefix, ...usual } = PRESETS[name];
  const base_url = variables[`${prefix}_BASE_URL`] ?? usual.base_url;
  const model = chosen ?? variables[`${prefix}_MODEL`] ?? usual.model;
  return {
    name,
    ...parseInput(Address, { base_url, model }),
    key_env: `${prefix}_API_KEY`,
    fields: usual.fields,
  };
}

/** It has a key of its own, so that a preset's key is not sent to another address by accident. */
export function customRoute(base_url: string, model: string | undefined): Route {
  return { name: 'custom', ...parseInput(Address, { base_url, model }), key_env: 'SHIPWATCH_EVAL_KEY' };
}

/** Loose, so that it goes back whole: DeepSeek refuses a message that has lost its `reasoning_content`. */
const AssistantMessage = z.looseObject({
  role: z.literal('assistant'),
  content: z.string().nullish(),
  tool_calls: z
    .array(
      z.looseObject({ id: z.string(), function: z.looseObject({ name: z.string(), arguments: z.string() }) }),
    )
    .nullish(),
});
type AssistantMessage = z.infer<typeof AssistantMessage>;

export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'tool'; tool_call_id: string; content: string }
  | AssistantMessage;

const Choice = z.object({ message: AssistantMessage });
const Completion = z.object({ model: z.string().optional(), choices: z.tuple([Choice], Choice) });

const RefusesEffort = z.object({ error: z.object({ message: z.string().includes('reasoning_effort') }) });

export type Model = (
  messages: Message[],
  tools: object[],
) => Promise<{ message: AssistantMessage; model: string }>;

/** A model that thinks may take minutes, and one on a laptop's processor longer than Node's own limit of five. */
const TIMEOUT_MS = 30 * 60_000;
const dispatcher = await proxyingAgent({ headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });

const RETRIES = 5;
const LONGEST_WAIT_S = 60;

export function connectModel({ base_url, model, fields }: Route, key: string): Model {
  const extra = Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== null));
  async function post(request: object): ReturnType<typeof fetch> {
    for (let retry = 0; ; retry += 1) {
      const response = await fetch(`${base_url.replace(/\/+$/, '')}/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({ ...extra, ...request }),
        redirect: 'error',
        dispatcher,
      });
      // A model that cannot reason, or cannot stop, refuses the field by name.
      if (
        response.status === 400 &&
        extra.reasoning_effort === 'none' &&
        RefusesEffort.safeParse(
          await response
            .clone()
            .json()
            .catch(() => null),
        ).success
      ) {
        delete extra.reasoning_effort;
        continue;
      }
      if (![429, 503].includes(response.status) || retry >= RETRIES) return response;
      await response.body?.cancel();
      const asked = Number.parseFloat(response.headers.get('retry-after') ?? '');
      await sleep(Math.min(asked >= 0 ? asked : 2 ** (retry + 1), LONGEST_WAIT_S) * 1000);
    }
  }
  return async (messages, tools) => {
    try {
      // OpenAI refuses an empty list of tools.
      const response = await post({ model, messages, ...(tools.length > 0 && { tools }) });
      if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`);
      const { data } = Completion.safeParse(await response.json());
      if (!data) throw new Error('its answer is not a chat completion');
      return { message: data.choices[0].message, model: data.model ?? model };
    } catch (error) {
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      throw new ShipwatchError(
        'UNAVAILABLE',
        `${model} at ${base_url} gave no answer (${cause.replaceAll(key, '[masked]').slice(0, 500)}). Check the address, the model's name, the key and the request's fields.`,
      );
    }
  };
}
