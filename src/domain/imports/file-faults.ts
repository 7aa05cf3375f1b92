// Why a file as a whole is refused. The wordings are laid out as in `remarks.ts`.

import type { Coded } from '../common/coded.js';
import { shellWord, someOf } from '../common/text.js';
import type { RecordKind } from './records.js';
import { statusAdvice } from './value-faults.js';

const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(', ');

const SHAPES = 'Give a list of objects, {"records": [...]}, or one object a line.';
const SHAPES_ZH = '请提供对象列表、{"records": [...]}，或每行一个对象。';
const SHORTER = 'Export a shorter period, or open orders only.';
const SHORTER_ZH = '请缩短导出的时间范围，或只导出未发货订单。';

export interface UnknownWord {
  word: string;
  column: string;
  unit: string;
  position: number;
}

export interface DateAt {
  date: string;
  position: number;
}

interface TwoSpellings {
  column: string;
  one: DateAt;
  other: DateAt;
}

interface OddOrders {
  count: number;
  of: number;
  ids: string[];
  /** The columns of the payment time, and of the time that it does not fit. */
  paid: string;
  other: string;
}

const twoSpellings = ({ column, one, other }: TwoSpellings): string =>
  `The column "${column}" has two spellings of a date: "${one.date}" in row ${one.position}, and "${other.date}" in row ${other.position}.`;
const twoSpellingsZh = ({ column, one, other }: TwoSpellings): string =>
  `“${column}”列有两种日期写法：第 ${one.position} 行的“${one.date}”和第 ${other.position} 行的“${other.date}”。`;
const UNOPENED = 'Export the file again and import it unopened, or write every date like 2026-09-10.';
const UNOPENED_ZH = '请重新导出，不要用表格软件打开；或把所有日期都写成 2026-09-10 这样。';
const IF_RIGHT = 'If the dates are right as they are, give --trust-dates.';

export const FILE_FAULTS = {
  // Limits
  too_many_bytes: () => [`The file is larger than 1 GiB. ${SHORTER}`, `文件超过 1 GiB。${SHORTER_ZH}`],
  too_many_rows: () => [
    `The file has more than 5,000,000 rows. ${SHORTER}`,
    `文件超过 5,000,000 行。${SHORTER_ZH}`,
  ],
  too_many_keys: (f: { most: number }) => [
    `The records have over ${f.most} keys. ${SHAPES}`,
    `记录的键超过 ${f.most} 个。${SHAPES_ZH}`,
  ],
  too_many_merges: () => [
    'A sheet has more than 5,000,000 merged cells. Save it as CSV.',
    '工作表的合并单元格超过 5,000,000 个。请另存为 CSV。',
  ],
  too_long_line: (f: { line: number }) => [
    `The row at line ${f.line} is longer than 1 MiB. Look there for a quote left open.`,
    `第 ${f.line} 行超过 1 MiB。请检查该处是否有未闭合的引号。`,
  ],
  too_long_record: (f: { record: number }) => [
    `Record ${f.record} is longer than 1 MiB. ${SHAPES}`,
    `第 ${f.record} 条记录超过 1 MiB。${SHAPES_ZH}`,
  ],
  too_long_row: () => [
    'A row is longer than 1 MiB. Remove the columns that hold long texts.',
    '有一行超过 1 MiB。请删除含长文本的列。',
  ],
  too_large_unpacked: (f: { mebibytes: number }) => [
    `A part of the workbook unpacks to over ${f.mebibytes} MiB. Save it as CSV.`,
    `工作簿解压后超过 ${f.mebibytes} MiB。请另存为 CSV。`,
  ],

  // Formats
  empty_file: () => ['The file is empty. Export it again.', '文件是空的。请重新导出。'],
  old_workbook: () => [
    'This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV.',
    '这是旧版 .xls 或带密码的工作簿。请另存为普通的 .xlsx 或 CSV。',
  ],
  damaged_workbook: (f: { cause: string }) => [
    `This is no readable XLSX workbook (${f.cause}). Save it as .xlsx or CSV.`,
    '这不是可读取的 XLSX 工作簿。请另存为 .xlsx 或 CSV。',
  ],
  packed: () => [
    'This archive holds something other than one CSV or JSON file. Please unpack it, and import each export that it holds.',
    '此压缩包里不是单个 CSV 或 JSON 文件。请先解压，再逐个导入其中的导出文件。',
  ],
  damaged_archive: (f: { cause: string }) => [
    `The archive cannot be read (${f.cause}). Download it again, or unpack it and import what it holds.`,
    '无法读取此压缩包。请重新下载，或先解压再导入其中的文件。',
  ],
  picture: () => [
    'This is a PDF or a picture. Export CSV, XLSX or JSON instead.',
    '这是 PDF 或图片。请改为导出 CSV、XLSX 或 JSON。',
  ],
  unlike_sheet: (f: { sheet: string; first: string }) => [
    `The sheet "${f.sheet}" seems to hold orders, and lacks the header of the sheet "${f.first}". Give it that header, or save each sheet as a file of its own.`,
    `工作表“${f.sheet}”似乎含有订单，但表头与“${f.first}”不同。请改用相同的表头，或把每个工作表另存为单独的文件。`,
  ],
  web_page: () => [
    'This is a web page or XML. Export CSV, XLSX or JSON instead.',
    '这是网页或 XML。请改为导出 CSV、XLSX 或 JSON。',
  ],
  code_fence: () => [
    'The file begins with a code fence or a comment. Remove it.',
    '文件以代码块标记或注释开头。请删除。',
  ],
  other_encoding: (f: { encoding: string }) => [
    `The file is not valid ${f.encoding} text. Name its encoding: gb18030 for Taobao, JD and Chinese Excel, windows-1252 for Western Excel, shift_jis for Amazon Japan, or utf-16le for Excel's "Unicode Text".`,
    `文件不是有效的 ${f.encoding} 文本。请指定编码：淘宝、京东和中文版 Excel 用 gb18030，西文版 Excel 用 windows-1252，日本亚马逊用 shift_jis，Excel 的“Unicode 文本”用 utf-16le。`,
    'Give it with --encoding.',
  ],
  unknown_encoding: (f: { encoding: string }) => [
    `The encoding ${f.encoding} is not known. Try utf-8, gb18030, windows-1252 or utf-16le.`,
    `无法识别编码 ${f.encoding}。请试试 utf-8、gb18030、windows-1252 或 utf-16le。`,
    `Correct --encoding ${f.encoding}.`,
  ],
  nul_byte: (f: { line: number }) => [
    `Line ${f.line} holds a NUL byte. Export the file again as CSV.`,
    `第 ${f.line} 行含有 NUL 字节。请重新导出为 CSV；如果文件是 UTF-16，请指定编码 utf-16le。`,
    'If it is UTF-16, give --encoding utf-16le instead.',
  ],
  open_quote: (f: { line: number }) => [
    `Line ${f.line} has a quote that does not close where its cell ends. Double any quote inside a quoted cell, or export the file again.`,
    `第 ${f.line} 行的引号没有在单元格末尾闭合。请把单元格内的引号写成两个，或重新导出。`,
    'If the file never quotes its cells, give --unquoted.',
  ],
  ends_early: (f: { line: number }) => [
    `The file ends early, at line ${f.line}, in the middle of a row. Download or export it again.`,
    `文件在第 ${f.line} 行中途就结束了。请重新下载或导出。`,
  ],
  not_an_object: (f: { record: number }) => [
    `Record ${f.record} is not an object. ${SHAPES}`,
    `第 ${f.record} 条记录不是对象。${SHAPES_ZH}`,
  ],
  broken_json: (f: { record: number }) => [
    `The JSON is broken or cut short at record ${f.record}. Look there for a comment, a stray comma or quote, or a value such as NaN, or export it again.`,
    `JSON 在第 ${f.record} 条记录处损坏或中断。请检查该处是否有注释、多余的逗号或引号、NaN 之类的值，或重新导出。`,
  ],

  // Columns and words
  unknown_fields: (f: { fields: string[]; known: string }) => [
    `The mapping names ${f.fields.join(', ')}, but ${f.known}.`,
    `映射中的字段 ${f.fields.join('、')} 不存在，或不属于同一类记录。`,
    'Correct --map.',
  ],
  unknown_preset: (f: { preset: string; known: string[] }) => [
    `There is no preset "${f.preset}". There are: ${f.known.join(', ')}, and none.`,
    `没有名为“${f.preset}”的预设格式。可选：${f.known.join('、')}。`,
  ],
  two_presets: (f: { presets: string[] }) => [
    `The headers fit more than one platform: ${f.presets.join(', ')}. Say which one wrote the file.`,
    `表头同时符合多个平台：${f.presets.join('、')}。请指定文件来自哪一个。`,
    `Give --preset ${f.presets.join(' or --preset ')}.`,
  ],
  orders_or_items: (f: { column: string }) => [
    `The file would load as items, but its column "${f.column}" suggests that it holds orders. Say which it is.`,
    `此文件会被当作商品明细导入，但“${f.column}”列表明它可能是订单。请指定是哪一种。`,
    "For items, give --kind items. For orders, give --map status=COLUMN; or, with no such column, --status '*=by_dates' --map paid_at=COLUMN --map shipped_at=COLUMN.",
  ],
  missing_columns: (f: {
    kind: RecordKind;
    missing: { field: string; column: string }[];
    header: string[];
  }) => [
    `No column was found for ${f.missing.map(({ field, column }) => `${field} ("${column}")`).join(', ')}. ${f.header.length > 0 ? `The columns are ${quoted(f.header)}.` : 'No header row was found.'}`,
    `找不到这些列：${quoted(f.missing.map(({ column }) => column))}。${f.header.length > 0 ? `文件中的列有：${quoted(f.header)}。` : '没有找到表头。'}`,
    `Name each, as in ${f.missing.map(({ field }) => `--map ${field}=COLUMN`).join(' ')}, and give --kind if these are not ${f.kind}.${
      f.missing.some(({ field }) => field === 'status')
        ? " If only dates tell the status, give --status '*=by_dates' --map paid_at=COLUMN --map shipped_at=COLUMN."
        : ''
    }`,
  ],
  maybe_fulfillers: () => [
    'The file has names and e-mail addresses. If they are those of fulfillers, say that it holds fulfillers.',
    '文件中有名称和邮箱。如果这是发货方名单，请将文件内容指定为发货方。',
    'Give --kind fulfillers.',
  ],
  missing_mark: (f: { column: string }) => [
    `A mark looks at the column "${f.column}", which the file does not have.`,
    `标记规则用到“${f.column}”列，但文件中没有这一列。`,
    'Correct --mark.',
  ],
  doubled_column: (f: { column: string; field: string }) => [
    `More than one column is called "${f.column}", and they differ. Say which to read: the first is "${f.column} (1)", and the next "${f.column} (2)".`,
    `有多列都叫“${f.column}”，且内容不同。请指定读哪一列：第一列是“${f.column} (1)”，下一列是“${f.column} (2)”。`,
    `Give --map ${shellWord(`${f.field}=${f.column} (1)`)}, or the same with (2).`,
  ],
  unknown_words: (f: { of: 'status' | 'fulfillment'; words: UnknownWord[] }) => [
    `Unknown status: ${f.words.map(({ word, unit, position, column }) => `${word ? JSON.stringify(word) : 'an empty cell'} (${unit} ${position}, column "${column}")`).join(', ')}.`,
    `无法识别的状态：${f.words.map(({ word, position, column }) => `${word ? `“${word}”` : '空单元格'}（第 ${position} 行，“${column}”列）`).join('、')}。请指定各自的含义。`,
    statusAdvice(`--${f.of}`),
  ],
  mixed_date_orders: ({ dmy, mdy, unit }: { dmy: DateAt; mdy: DateAt; unit: string }) => [
    `The dates disagree: "${dmy.date}" at ${unit} ${dmy.position} has the day first, and "${mdy.date}" at ${unit} ${mdy.position} has the month first. Write them all one way, or export the file again.`,
    `日期格式不一致：第 ${dmy.position} 行的“${dmy.date}”是日在前，第 ${mdy.position} 行的“${mdy.date}”是月在前。请统一写法，或重新导出。`,
  ],
  half_converted: (f: TwoSpellings) => [
    `${twoSpellings(f)} A spreadsheet seems to have converted some dates, and misread them. ${UNOPENED}`,
    `${twoSpellingsZh(f)}表格软件似乎转换了部分日期，并且读错了。${UNOPENED_ZH}`,
  ],
  dates_apart: (f: TwoSpellings) => [
    `${twoSpellings(f)} Those of one lie over a year from those of the other. ${UNOPENED}`,
    `${twoSpellingsZh(f)}两种写法的日期相差一年以上。${UNOPENED_ZH}`,
    IF_RIGHT,
  ],
  shipped_before_paid: (f: OddOrders) => [
    `${f.count} of ${f.of} orders shipped ("${f.other}") before they were paid ("${f.paid}"): ${someOf(f.ids)}. Are the two columns read the wrong way round?`,
    `${f.of} 个订单中有 ${f.count} 个的发货时间（“${f.other}”）早于付款时间（“${f.paid}”）：${someOf(f.ids)}。这两列是否选反了？`,
    `If so, give --map ${shellWord(`paid_at=${f.other}`)} --map ${shellWord(`shipped_at=${f.paid}`)}. ${IF_RIGHT}`,
  ],
  paid_before_ordered: (f: OddOrders) => [
    `${f.count} of ${f.of} orders were paid ("${f.paid}") days before they were placed ("${f.other}"): ${someOf(f.ids)}. Are the two columns read the wrong way round?`,
    `${f.of} 个订单中有 ${f.count} 个的付款时间（“${f.paid}”）比下单时间（“${f.other}”）早几天：${someOf(f.ids)}。这两列是否选反了？`,
    `If so, give --map ${shellWord(`paid_at=${f.other}`)} --map ${shellWord(`created_at=${f.paid}`)}. ${IF_RIGHT}`,
  ],
  which_zone: (f: { zone: string }) => [
    `This platform writes its times in UTC or in the shop's zone, ${f.zone}, and does not say which. Compare an order's time in the file with the shop's own page, and say which zone it is. This is asked once.`,
    `此平台导出的时间可能是 UTC，也可能是店铺时区（${f.zone}），文件中没有注明。请把文件中某个订单的时间与店铺后台对照，再指定文件的时区。只需指定一次。`,
    `If they are the same, give --file-tz ${f.zone}. If not, give --file-tz UTC.`,
  ],
  stopped_reading: () => [
    'Reading stopped here; there may be more.',
    '读到这里已停止，后面可能还有其他问题。',
  ],

  // Found as the rows are stored
  repeated_orders: (f: { ids: string[] }) => [
    `These orders appear more than once, with another status or payment time: ${someOf(f.ids)}. Nothing was imported. Make the rows of each order agree; or, if they are its lines, sort the file by order.`,
    `这些订单出现多次，且状态或付款时间不同：${f.ids.join('、')}。未导入任何内容。请把同一订单的各行改为一致；如果各行是商品明细，请按订单排序。`,
  ],
  repeated_stock: (f: { skus: string[] }) => [
    `These SKUs appear more than once, with different stock: ${someOf(f.skus)}. Nothing was imported. If the rows are locations, add them up to one row for each SKU.`,
    `这些 SKU 出现多次，且库存不同：${f.skus.join('、')}。未导入任何内容。如果各行是不同仓库，请合并为每个 SKU 一行。`,
    'Or give --map location=COLUMN.',
  ],
  future_counts: (f: { skus: string[] }) => [
    `These SKUs have a counted_at in the future: ${someOf(f.skus)}. Nothing was imported. Correct the dates.`,
    `这些 SKU 的盘点时间在未来：${f.skus.join('、')}。未导入任何内容。请更正日期。`,
  ],
  future_export: () => [
    'The time of the export lies in the future. Check its date and offset.',
    '导出时间在未来。请检查日期和时区。',
    'Correct exported_at.',
  ],
  complete_twice: () => [
    'Only one file can hold every open order, and several of these hold orders. Untick that, or join them into one file.',
    '只能有一个文件包含全部未发货订单，而这里有多个订单文件。请取消勾选，或把它们合并为一个文件。',
  ],
  complete_needs_orders: (f: { kind: RecordKind }) => [
    `Only a file of orders can hold every open order, and this file holds ${f.kind}.`,
    '只有订单文件才能按“包含全部未发货订单”导入。',
    'Leave out --complete.',
  ],
};

export type FileFault = Coded<typeof FILE_FAULTS>;
