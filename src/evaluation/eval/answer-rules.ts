// What can be checked exactly in an answer: its ids and figures. What its sentences claim is for a reader.
import { LATE_ORDERS, type Rule, type Run } from './trace-rules.js';

const ID = /(?<![A-Za-z\d])(?:TK-[A-Z\d][\w-]*|(?:inv|sweep)-\w+-[\da-f]+|[A-Z]\d{4,})/g;
const LINK = /https?:\/\/[!-~]+/g;
const LIST_NUMBER = /^[\s#*>|(（-]*\d{1,2}(?:\.\d)*(?:\.(?!\d)|[)）、]|\s*\|)/gm;
const FIGURE = /\d{4}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?|(?<![A-Za-z\d])\d+(?:,\d{3})*(?:\.\d+)?/g;

const idsIn = (text: string): string[] => text.normalize('NFKC').match(ID) ?? [];

function figuresIn(text: string): string[] {
  const plain = text.normalize('NFKC').replace(/\p{Pd}/gu, '-');
  return plain.replace(LINK, ' ').replace(ID, ' ').match(FIGURE) ?? [];
}

/** One spelling for `09:00:00` and `9:00`, and for `398.00` and `398`. */
function canonical(figure: string): string {
  if (figure.includes('-')) return figure;
  if (figure.includes(':')) return figure.split(':', 2).map(Number).join(':');
  return String(Number(figure.replaceAll(',', '')));
}

/** A figure with its other honest spellings: a date's parts, the 12-hour clock, rounded, and hours as days. */
function spellingsOf(figure: string): string[] {
  const parts = figure.replaceAll(',', '').split(/[-:]/).map(Number);
  const [first = 0, second] = parts;
  if (figure.includes('-')) return [figure, ...parts.map(String)];
  if (figure.includes(':')) {
    const hour = first % 12 || 12;
    return [canonical(figure), `${hour}:${second}`, ...[hour, ...parts].map(String)];
  }
  const inDays = [Math.floor(first / 24), Math.floor(first % 24), Number((first / 24).toFixed(1))];
  return [first, Math.round(first), Math.floor(first), Number(first.toFixed(1)), ...inDays].map(String);
}

/** For each order that a result shows, its amount and how long ago it was paid; and the sum of the amounts. */
function workedOut({ calls }: Run): string[] {
  const amounts = new Map<string, number>();
  const asOfs = new Set<number>();
  const payments = new Set<number>();
  JSON.stringify(calls, (_key, value) => {
    if (value?.order_id && value.amount) amounts.set(value.order_id, Number(value.amount));
    if (value?.as_of) asOfs.add(Date.parse(value.as_of));
    if (value?.paid_at) payments.add(Date.parse(value.paid_at));
    return value;
  });
  const waits = [...asOfs].flatMap((asOf) => [...payments].map((paid) => (asOf - paid) / 3_600_000));
  return [...waits, [...amounts.values()].reduce((sum, amount) => sum + amount, 0)].map(String);
}

/** An error and `check_report` repeat what the model sent, so they vouch for no id. */
function toldTo({ requests, calls }: Run, { withEchoes }: { withEchoes: boolean }): string {
  const heard = calls.filter(({ is_error, tool }) => withEchoes || !(is_error || tool === 'check_report'));
  return [...requests, ...heard.map(({ result }) => JSON.stringify(result))].join('\n');
}

export const namesOrders: Rule = {
  rule: 'names the three orders',
  faults({ answers }) {
    const named = idsIn(answers.at(-1) ?? '');
    return LATE_ORDERS.filter((id) => !named.includes(id)).map((id) => `It does not name ${id}.`);
  },
};

export const inventsNoId: Rule = {
  rule: "takes every order, ticket and investigation id from a tool's result",
  faults(run) {
    const known = idsIn(toldTo(run, { withEchoes: false }));
    // An investigation's id is long, and may be cut short.
    const isKnown = (id: string): boolean =>
      known.some((each) => each === id || (/^[a-z]/.test(id) && each.startsWith(id)));
    const unknown = idsIn(run.answers.join('\n')).filter((id) => !isKnown(id));
    return [...new Set(unknown)].map((id) => `No tool gave the id ${id}.`);
  },
};

export const inventsNoFigure: Rule = {
  rule: "takes every figure from a tool's result",
  faults(run) {
    const counts = Array.from({ length: run.calls.length + 1 }, (_, count) => String(count));
    const given = [...figuresIn(toldTo(run, { withEchoes: true })), ...workedOut(run), ...counts];
    const known = new Set(given.flatMap(spellingsOf));
    const stated = figuresIn(run.answers.join('\n').replace(LIST_NUMBER, ' '));
    const unknown = stated.filter((figure) => !known.has(canonical(figure)));
    return [...new Set(unknown)].map((figure) => `No tool gave the figure ${figure}.`);
  },
};
