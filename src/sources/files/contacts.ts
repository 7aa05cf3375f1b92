// A list of fulfillers, with their addresses and languages.
import { z } from 'zod';
import type { Language } from '../../domain/common/text.js';
import type { Cell } from './table.js';
import { Refusal } from './values.js';
import { wordKey } from './words.js';

const SELLER_COLUMNS = ['fulfiller', 'seller', 'supplier', 'vendor']
  .flatMap((who) => [`${who} name`, who, `${who} id`])
  .concat('发货方', '供应商', '供应商名称', '卖家');

export const CONTACT_COLUMNS = {
  name: [...SELLER_COLUMNS, 'name', '名称'],
  email: ['email', 'email address', 'mail', '邮箱', '电子邮箱', '邮箱地址'],
  lang: ['lang', 'language', 'locale', '语言'],
};

const OF_ORDERS = /order|sku|paid|payment|ship|total|amount|customer|buyer|订单|付款|买家/;

/** Customers have names and addresses too, so a list that could be theirs is only `maybe` one of fulfillers. */
export function listsContacts(header: string[]): 'yes' | 'maybe' | 'no' {
  const keys = header.map(wordKey).filter((key) => key !== '');
  const has = (names: string[]): boolean => names.some((name) => keys.includes(wordKey(name)));
  const { name, email, lang } = CONTACT_COLUMNS;
  if (!has(name) || !has(email) || keys.some((key) => OF_ORDERS.test(key))) return 'no';
  return keys.length === 2 || has(lang) || has(SELLER_COLUMNS) ? 'yes' : 'maybe';
}

const Email = z.email().max(254);

/** Mail programs and spreadsheets copy an address as `Ann <ann@example.com>`, or as a mailto: link. */
export function readEmail(cell: Cell): string | Refusal {
  const text = String(cell)
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
  const address = /^[^<>@]*<([^<>]+)>$/.exec(text)?.[1] ?? text.replace(/^"(.*)"$|^mailto:/i, '$1');
  return Email.safeParse(address).data ?? new Refusal({ code: 'not_an_email' });
}

export function readLanguage(cell: Cell): Language | Refusal {
  const key = wordKey(String(cell));
  if (/^(en([a-z]{2})?|english|英文|英语)$/.test(key)) return 'en';
  if (/^(zh(hans)?(cn)?|cn|(simplified)?chinese|(简体)?中文|汉语)$/.test(key)) return 'zh-CN';
  return new Refusal({ code: 'not_a_language' });
}
