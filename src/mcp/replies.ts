import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { EndpointName } from '../contract/index.js';
import type { ShipwatchError } from '../domain/common/errors.js';
import { problemOf } from '../domain/common/problem.js';

type Output = Record<string, unknown>;

/** Well under the 25,000 tokens at which Claude Code refuses a tool's result. */
const MOST_BYTES = 60_000;
/** The lists that grow with one order. A list of orders is never cut, since a missing one would look like none. */
const GROWS_WITH_AN_ORDER = new Set(['lines', 'events', 'evidence', 'groups']);
const KEPT_ENTRIES = [100, 20, 5];
const CUTS_NAMED = 10;

/** Gemini CLI takes a text that is all JSON for a result, and refuses it for breaking the output schema. */
export const ERROR_PREFIX = 'Error: ';

export function errorReply(error: ShipwatchError): CallToolResult {
  return {
    isError: true,
    content: [{ type: 'text', text: ERROR_PREFIX + JSON.stringify(problemOf(error)) }],
  };
}

const isObject = (value: unknown): value is Output => typeof value === 'object' && value !== null;

function cutLists(output: Output, most: number): Output {
  const cuts: string[] = [];
  function cutFields(object: Output, prefix: string): Output {
    return Object.fromEntries(
      Object.entries(object).map(([key, value]) => {
        const path = prefix + key;
        if (!Array.isArray(value)) return [key, isObject(value) ? cutFields(value, `${path}.`) : value];
        const isCut = GROWS_WITH_AN_ORDER.has(key) && value.length > most;
        if (isCut) cuts.push(`${path} shows ${most} of ${value.length}`);
        // The newest events say how an order stands.
        const kept = !isCut ? value : key === 'events' ? value.slice(-most) : value.slice(0, most);
        return [key, kept.map((each, at) => (isObject(each) ? cutFields(each, `${path}[${at}].`) : each))];
      }),
    );
  }
  const shortened = cutFields(output, '');
  if (cuts.length === 0) return output;
  const others = cuts.length > CUTS_NAMED ? `, and ${cuts.length - CUTS_NAMED} more such lists are cut` : '';
  const cut = `Too long to give whole: ${cuts.slice(0, CUTS_NAMED).join('; ')}${others}. Events keep their newest. The findings were made from all entries, which the order's page in the console shows.`;
  return { cut, ...shortened };
}

function bounded(output: Output): Output {
  let reply = output;
  for (const most of KEPT_ENTRIES)
    if (Buffer.byteLength(JSON.stringify(reply)) > MOST_BYTES) reply = cutLists(output, most);
  return reply;
}

const Orders = z.array(z.looseObject({}));

/** What is lacking for signs is mostly a fact about the shop, so it is the same on every order. */
function withSharedFactsOnce(output: Output): Output {
  const items = Orders.parse(output.items);
  const shared = ['signs_lack', 'signs_note'].filter(
    (key) => new Set(items.map((item) => JSON.stringify(item[key]))).size === 1,
  );
  const fields = (item: Output, isShared: boolean): Output =>
    Object.fromEntries(Object.entries(item).filter(([key]) => shared.includes(key) === isShared));
  return { ...output, ...fields(items[0] ?? {}, true), items: items.map((item) => fields(item, false)) };
}

const withoutReport = (output: Output): Output =>
  output.report
    ? { ...output, report: null, report_note: 'Not repeated here. get_investigation gives the report.' }
    : output;

const WITHOUT_REPEATS: Partial<Record<EndpointName, (output: Output) => Output>> = {
  listOverdue: withSharedFactsOnce,
  resume: withoutReport,
};

/** The API's answer as a model should get it: bounded, and with nothing said twice. */
export function resultReply(endpoint: EndpointName, output: Output): CallToolResult {
  const structuredContent = bounded(WITHOUT_REPEATS[endpoint]?.(output) ?? output);
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}
