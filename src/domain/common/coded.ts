/** For each code, what to say of its facts: first in English, then in Chinese. */
type Wordings = Record<string, (facts: never) => string[]>;

/** One of a table's codes, with the facts that its wording needs. */
export type Coded<Table extends Wordings> = {
  [Code in keyof Table]: { code: Code } & (Table[Code] extends (facts: infer Facts) => unknown
    ? Facts
    : never);
}[keyof Table];

export function wordingOf<Table extends Wordings>(table: Table, coded: NoInfer<Coded<Table>>): string[] {
  // The compiler cannot see that a code always comes with its own facts.
  return table[coded.code]?.(coded as never) ?? [];
}
