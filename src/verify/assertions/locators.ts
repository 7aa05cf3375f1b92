import { z } from 'zod';
import { cssEscape, fillSelector } from '../addresses.js';
import type { Steps } from '../in-page/locate.js';
import { plain } from './formats.js';

/** The elements that have a role without saying so. */
const NATIVE_ROLES: Record<string, string> = {
  article: 'article',
  banner: 'body > header',
  button: 'button, summary, input:is([type=button], [type=submit], [type=reset])',
  cell: 'td',
  checkbox: 'input[type=checkbox]',
  columnheader: 'thead th, th[scope=col]',
  combobox: 'select:not([multiple])',
  complementary: 'aside',
  dialog: 'dialog',
  form: 'form',
  group: 'fieldset, details',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img',
  link: 'a[href]',
  list: 'ul, ol',
  listbox: 'select[multiple]',
  listitem: 'li',
  main: 'main',
  navigation: 'nav',
  option: 'option',
  progressbar: 'progress',
  radio: 'input[type=radio]',
  region: 'section',
  row: 'tr',
  rowheader: 'tbody th',
  searchbox: 'input[type=search]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  status: 'output',
  table: 'table',
  textbox: 'textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url])',
};
const STATED_ROLES =
  'alert alertdialog grid gridcell log menu menuitem switch tab tabpanel tooltip tree treeitem';
export const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

const Text = z.string().trim().min(1);

export const locatorFields = {
  selector: Text.optional(),
  /** A text in any of the row's cells, or texts by the heading of their column. */
  row: z
    .union([Text, z.record(Text, Text).refine((keys) => Object.keys(keys).length > 0, 'Name a column')])
    .optional(),
  column: Text.optional(),
  /** CSS, within the row. */
  cell: Text.optional(),
  // A misspelt role would match nothing, and so make any absence true.
  role: z.enum([...Object.keys(NATIVE_ROLES), ...STATED_ROLES.split(' ')]).optional(),
  name: Text.optional(),
  label: Text.optional(),
  test_id: Text.optional(),
  /** Keeps only the matches that show this text. */
  with_text: z.string().min(1).optional(),
};
const Fields = z.strictObject(locatorFields);
export type Locator = z.output<typeof Fields>;

export function locatorProblem(locator: Locator, context: z.RefinementCtx): void {
  const { selector, row, column, cell, role, name, label, test_id } = locator;
  const parts = [role, label, test_id].filter(Boolean).length;
  if (!selector && !row && parts === 0) context.addIssue('Give selector, role, label, test_id or row');
  if (parts > 1) context.addIssue('Give only one of role, label and test_id');
  if (name && !role) context.addIssue('name needs role');
  if (column && !row) context.addIssue('column needs row');
  if (cell && !row) context.addIssue('cell needs row');
}

/** A CSS selector, or the fields that an assertion finds its element by. */
export const Locator = z.union(
  [Text.transform((selector): Locator => ({ selector })), Fields.superRefine(locatorProblem)],
  {
    error: 'Give a CSS selector, or a locator such as {role: heading, with_text: "{id}"}',
  },
);

/** These scripts put no spaces between words. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const ID_CHAR = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])`;
const isUnspaced = (char = ''): boolean => new RegExp(UNSPACED, 'u').test(char);

export interface Filling {
  /** Without one, as for the page tools, `{id}` is text like any other. */
  id?: string;
  /** Where it is unclear whether an id is whole, a presence is not believed, and neither is an absence. */
  forAbsence?: boolean;
}

export const fillText = (text: string, { id }: Filling): string =>
  plain(id === undefined ? text : text.split('{id}').join(id));

/** A pattern for a text, in which `{id}` matches only as a whole id: SKU-3 is not in SKU-30 or SKU-3-B. */
export function toPattern(
  template: string,
  filling: Filling,
  whole: 'id' | 'numbers' | 'text' = 'id',
): string {
  const { id, forAbsence } = filling;
  const chars = [...fillText(template, filling)];
  function edge(char: string | undefined, isId: boolean, joined: string): string | undefined {
    if (!isId && whole !== 'text') return whole === 'numbers' && /\d/.test(char ?? '') ? '\\d' : undefined;
    if (isUnspaced(char)) return forAbsence ? undefined : `${UNSPACED}|\\p{N}`;
    return [ID_CHAR, joined].filter(Boolean).join('|');
  }
  const joiner = /\d/.test(chars.at(-1) ?? '') ? `[-_.]${ID_CHAR}|[,/]\\d` : `[-_.]${ID_CHAR}`;
  const hasId = id !== undefined;
  const before = edge(
    chars[0],
    hasId && template.trim().startsWith('{id}'),
    forAbsence ? '\\d[.,]' : `${ID_CHAR}[-_]|\\d[.,/]`,
  );
  const after = edge(chars.at(-1), hasId && template.trim().endsWith('{id}'), joiner);
  const text = chars.map((char) => char.replace(/[$()*+./?[\\\]^{|}]/, '\\$&')).join('\u200b?');
  return `${before ? `(?<!${before})` : ''}${text}${after ? `(?!${after})` : ''}`;
}

function partSelector({ role, test_id }: Locator, filling: Filling): string | undefined {
  if (role) return `[role~=${role}]${NATIVE_ROLES[role] ? `, :is(${NATIVE_ROLES[role]}):not([role])` : ''}`;
  return test_id && TEST_IDS.map((name) => `[${name}="${cssEscape(fillText(test_id, filling))}"]`).join(', ');
}

export function toSteps(locator: Locator, filling: Filling): Steps {
  const { selector, row, column, cell, name, label, with_text } = locator;
  const filled = (css?: string) => (css && filling.id !== undefined ? fillSelector(css, filling.id) : css);
  const keys =
    typeof row === 'string'
      ? [{ text: row, column: undefined }]
      : row && Object.entries(row).map(([column, text]) => ({ column, text }));
  return {
    selector: filled(selector),
    row: keys?.map((key) => ({ column: key.column, pattern: toPattern(key.text, filling, 'text') })),
    column,
    cell: filled(cell),
    part: partSelector(locator, filling),
    name: name && fillText(name, filling),
    label: label && fillText(label, filling),
    withText: with_text && toPattern(with_text, filling),
  };
}

/** A locator as a failure names it. */
export function describeLocator(locator: Locator, filling: Filling): string {
  const { selector, row, column, cell, role, name, label, test_id, with_text } = locator;
  const key =
    typeof row === 'object'
      ? Object.entries(row)
          .map((pair) => pair.join(': '))
          .join(', ')
      : row;
  const quoted = Object.entries({ row: key, column, cell, named: name, label, test_id, with: with_text });
  const words = quoted.flatMap(([word, text]) => (text ? `${word} "${text}"` : []));
  return fillText([selector, role, ...words].filter(Boolean).join(' '), filling);
}
