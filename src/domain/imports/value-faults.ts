// Why one value of a file cannot be read. Each wording follows the value, and is laid out as in `remarks.ts`.

import type { Coded } from '../common/coded.js';

const OTHER_WORDS = 'or else partial, preorder, pickup, authorized, cod, deposit, awaits_payment or by_dates';

export const statusAdvice = (flag: string): string =>
  `Say what each means with ${flag} WORD=STATUS, where STATUS is unpaid, paid, shipped or cancelled, ${OTHER_WORDS}. WORD* stands for every word that begins so, and no word for an empty cell, as in ${flag} =paid.`;

export const VALUE_FAULTS = {
  empty: () => ['is empty. Fill it in, or export the file again.', '为空。请填写，或重新导出。'],
  stray_line: () => [
    "is empty, as in an order's later line, and the order does not stand above it. Export the file again, and import it unsorted.",
    '为空，像是订单的后续商品行，但上一行不是该订单。请重新导出，不要排序。',
  ],
  nested: () => ['is a list or an object. Give one plain value.', '是列表或对象。请改为单个值。'],
  broken_text: () => ['holds a NUL or a broken character. Remove it.', '含有 NUL 或损坏的字符。请删除。'],
  control_character: () => ['holds a control character. Remove it.', '含有控制字符。请删除。'],
  long_text: (f: { most: number }) => [
    `is over ${f.most} characters. Shorten it.`,
    `超过 ${f.most} 个字符。请缩短。`,
  ],
  long_id: (f: { most: number }) => [
    `is over ${f.most} characters. Is this the id?`,
    `超过 ${f.most} 个字符。这一列是编号吗？`,
  ],
  lost_digits: () => [
    'is an id that was stored as a number, and has lost digits. Export the file again, and either leave it unopened or keep this column as text.',
    '是被存成数字的编号，已丢失位数。请重新导出，不要用表格软件打开，或把该列设为文本。',
  ],
  decimal_id: () => [
    'is an id that was saved as a decimal number. Keep this column as text.',
    '是被存成小数的编号。请把该列设为文本。',
  ],
  formula: () => ['is a formula with no result. Put the id in its place.', '是没有结果的公式。请改为编号。'],
  not_currency: () => ['is no currency code. Give one such as USD.', '不是币种代码。请写成 CNY 这样的代码。'],
  not_an_email: () => [
    'is not one e-mail address. Write it like ann@example.com, or leave the cell empty.',
    '不是单个邮箱地址。请写成 ann@example.com 这样，或留空。',
  ],
  not_a_language: () => [
    'is not a language that messages are written in. Write en or zh-CN, or leave the cell empty.',
    '不是消息支持的语言。请写 en 或 zh-CN，或留空。',
  ],
  other_contact: (f: { other: number; unit: string }) => [
    `has another address or language at ${f.unit} ${f.other}. Keep one of the two.`,
    `在第 ${f.other} 行有不同的邮箱或语言。请只保留一行。`,
  ],
  not_yes_or_no: () => [
    'is neither true nor false. Write true or false.',
    '既不是 true 也不是 false。请写成其中之一。',
  ],
  not_a_number: () => [
    'is not a number. Write it like 1234.50.',
    '不是数字。请写成 1234.50 这样。',
    'Check --decimal, if you gave it.',
  ],
  two_numbers: (f: { first: string; second: string }) => [
    `could be ${f.first} or ${f.second}. Say which the decimal mark is.`,
    `可能是 ${f.first}，也可能是 ${f.second}。请指定小数点符号。`,
    'Give --decimal . or --decimal ,',
  ],
  not_whole: (f: { least: number; most: number }) => [
    `is not a whole number from ${f.least} to ${f.most}. Correct it.`,
    `不是 ${f.least} 到 ${f.most} 之间的整数。请更正。`,
  ],
  not_a_time: () => [
    'is not a date and time. Write it like 2026-09-10 09:14:22, with an offset such as -04:00 if it is not shop time.',
    '不是日期时间。请写成 2026-09-10 09:14:22；如果不是店铺时区，请加上 +08:00 这样的时差。',
  ],
  count_of_days: () => [
    "is not a date but a spreadsheet's count of days. Format the column as dates, or import the .xlsx itself.",
    '不是日期，而是表格软件的天数序号。请把该列设为日期格式，或直接导入 .xlsx 文件。',
  ],
  day_or_month: () => [
    'does not tell the day from the month, and neither does any other date in the file.',
    '分不清哪个是日、哪个是月。请指定日月顺序。',
    'Give --date-order dmy or --date-order mdy.',
  ],
  other_date_order: (f: { order: 'dmy' | 'mdy' }) => [
    `is no date with the ${f.order === 'dmy' ? 'day' : 'month'} first.`,
    `按“${f.order === 'dmy' ? '日' : '月'}在前”读不是有效日期。`,
    `Correct it, or give --date-order ${f.order === 'dmy' ? 'mdy' : 'dmy'}.`,
  ],
  other_zone: (f: { zone: string }) => [
    `names a time zone that is not ${f.zone}. Say which zone the file is in.`,
    `所写的时区不是 ${f.zone}。请指定文件的时区。`,
    'Give --file-tz, such as --file-tz America/Los_Angeles for PST.',
  ],
  unknown_status: () => ['is not a known status.', '不是已知的状态。', statusAdvice('--status')],
  unknown_fulfillment: () => [
    'is not a known status.',
    '不是已知的发货状态。',
    statusAdvice('--fulfillment'),
  ],
  disagrees: (f: { other: number; unit: string }) => [
    `disagrees with the same order at ${f.unit} ${f.other}. Make the two agree.`,
    `与第 ${f.other} 行的同一订单不一致。请改为一致。`,
  ],
  wrong_width: (f: { cells: number; width: number }) => [
    `has ${f.cells} cells where the header has ${f.width}. Put quotes round any value that holds the separator, or export the file again.`,
    `有 ${f.cells} 个单元格，而表头有 ${f.width} 个。请给含分隔符的值加上引号，或重新导出。`,
  ],
  swallows_lines: (f: { last: number }) => [
    `has a stray quote, which takes in the rows down to line ${f.last}. Remove that quote.`,
    `有一个多余的引号，把直到第 ${f.last} 行的内容都包了进去。请删除该引号。`,
    'If the file never quotes its cells, give --unquoted. If that is truly one cell, give --no-unquoted.',
  ],
};

export type ValueFault = Coded<typeof VALUE_FAULTS>;
