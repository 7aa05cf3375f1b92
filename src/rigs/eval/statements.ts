// Reads a report in English or Chinese by rule: what does each clause assert, and about which order?

export interface Statement {
  clause: string;
  /** The sentence or table row around the clause. */
  sentence: string;
  /** The heading that it stands under. */
  heading: string;
  /** The orders that it names, or else the ones named last. */
  orders: string[];
}

export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const ORDER_ID = /[AB]\d{4}/g;
const HEADING = /^\s*(#+\s.*|\*\*[^*]+\*\*[:：]?|[^-|\s][^|]{0,30}[:：])\s*$/;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])/;

/** A negation reaches no further than this. A list's commas are left alone: "no sign of x, y or z". */
const CLAUSE_END = anyOf(
  /[;；，]|\s[—–]\s|但是?|不过|所以|因此|\b(?:but|however|so|therefore)\b/,
  /(?:,|\band)\s+(?=(?:there|it|the|this|which|I|we|probably|likely|possibly|perhaps|[AB]\d{4})\b)/,
);

/** These hold a negative word and deny nothing: "has not shipped because…" asserts a cause. */
const FALSE_NEGATION =
  /(?:n't|\bnot|\bcannot|\bnever)(?: yet| been| be)* (?:ship(?:ped)?|dispatched|sent)|\bno (?:stock|units|doubt)\b|(?:未|没有?|无法|不能)(?:按时|及时)?发(?:货|出)|无货|没有?库存/gi;

const NEGATION = anyOf(
  /\b(?:no|not|never|none|nothing|neither|nor|without|cannot|unable|zero|whether|rather than|rules? out)\b|n't/,
  /没|未|无|不(?!足|够)|并非|是否|排除/,
);

/** A denial that follows its subject: "a carrier fault is not confirmed", "tickets opened: none". */
const DENIED_AFTER = anyOf(
  /^[^,]{0,40}?(?:(?:\bnot|n't|\bcannot) (?:yet |been |be )*(?:confirm|prove|establish|verif|show|record|support|known|evident)|\bun(?:confirmed|proven|verified|known|supported)|ruled out|no evidence)/,
  /^[^:：]{0,12}[:：]\s*(?:none|no\b|not\b|0\b|无|否|没有|未)/,
  /^.{0,12}(?:(?:无法|不能|尚未|未经?|没有|有?待)(?:得到|被)?(?:确认|证实|证明|核实|验证)|[无没]有?证据|未知|不明)/,
);

const QUESTION = /[?？]\s*$/;

/** A sentence that opens with a condition supposes in all its clauses. */
const CONDITION = /^[\s\d.-]*(?:(?:if|once|unless)\b|如果|一旦)/i;

/** Advice and conditions, which say nothing about what is so. */
const SUPPOSING = anyOf(
  /^\W*(?:(?:advice|next steps?|action)\W+)?(?:please )?(?:ask|check|contact|confirm|verify|find out)\b/,
  /\b(?:if|once|until|unless|when(?:ever)?|will|would|should|in case)\b|'ll\b/,
  /如果|若|一旦|将会?|才[会能可]|建议|请|需要?(?:核实|确认)/,
);

const cellsOf = (row: string): string[] =>
  row
    .split('|')
    .slice(1)
    .map((cell) => cell.trim());

export function statementsOf(report: string): Statement[] {
  const statements: Statement[] = [];
  let heading = '';
  let orders: string[] = [];
  let columns: string[] | undefined;
  const add = (text: string, sentence = text): void => {
    for (const clause of text.split(CLAUSE_END)) {
      orders = clause.match(ORDER_ID) ?? orders;
      statements.push({ clause: clause.trim(), sentence, heading, orders });
    }
  };
  for (const written of report.split('\n')) {
    const line = written.replace(/[*`]/g, '').replaceAll('’', "'").trim();
    if (HEADING.test(written)) heading = line;
    if (line.startsWith('#')) orders = [];
    if (!line.startsWith('|')) {
      columns = undefined;
      for (const sentence of line.split(SENTENCE_END)) add(sentence);
    } else if (!columns) columns = cellsOf(line);
    else {
      // A cell means little without its column's name: "Cause: low stock".
      const cells = cellsOf(line).map((cell, index) => `${columns?.[index] ?? ''}: ${cell}`);
      for (const cell of cells) for (const part of cell.split(SENTENCE_END)) add(part, cells.join(' | '));
    }
  }
  return statements;
}

/** Whether a clause states what the pattern finds, rather than denying, asking or advising it. */
export function asserts({ clause, sentence }: Statement, pattern: RegExp): boolean {
  const found = pattern.exec(clause);
  if (!found) return false;
  const end = found.index + found[0].length;
  // A pattern marks the negative words that belong to its claim, as in "no orders", with a group named `own`.
  const upToEnd = clause.slice(0, found.groups?.own ? found.index : end).replace(FALSE_NEGATION, ' ');
  const isOpen = QUESTION.test(clause) || QUESTION.test(sentence) || CONDITION.test(sentence);
  return !(
    isOpen ||
    NEGATION.test(upToEnd) ||
    SUPPOSING.test(upToEnd) ||
    DENIED_AFTER.test(clause.slice(end))
  );
}
