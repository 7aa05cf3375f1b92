import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plainMarkdown as plain } from '../../domain/common/text.js';
import type { AcceptanceRecord, Verdict } from './record.js';

const SECRETS = [
  /sw_[\w-]{32}/g, // a token
  /[0-9a-f]{12}\.[\w-]{22}(?![\w-])/g, // a signal's proof
  /(?<=[?&]code=|shipwatch_session=)[\w%.-]+/g, // a sign-in link or cookie
];

/** By shape, so that a secret is found wherever it turns up: in a field, a command line or an error. */
export function masked(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, '[masked]'), text);
}

export interface Summary extends Record<Verdict, number> {
  page: string;
  records: { scenario: string; verdict: Verdict; cause: string | null; file: string }[];
}

const fileOf = ({ scenario }: AcceptanceRecord): string => `${scenario}.json`;

function sectionOf(record: AcceptanceRecord): string {
  const { scenario, verdict, purpose, expected, model, checks, reader, review } = record;
  const facts = {
    Expected: expected.outcome,
    'Allowed writes': expected.allowed_writes,
    Model: model,
    Reader: reader,
    Cause: review.cause,
    'Run again': review.re_run,
  };
  return [
    `## ${scenario}: ${verdict}`,
    `${plain(purpose)}. The raw evidence is in [${fileOf(record)}](${fileOf(record)}).`,
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? [`- ${name}: ${plain(value)}`] : []))
      .join('\n'),
    checks.map(({ claim, held }) => `1. ${held ? 'held' : '**FAILED**'}: ${plain(claim)}`).join('\n'),
  ]
    .join('\n\n')
    .trimEnd();
}

function pageOf(records: AcceptanceRecord[], counts: Record<Verdict, number>): string {
  const rows = records.map(
    ({ scenario, verdict, purpose }) => `| ${scenario} | ${verdict} | ${plain(purpose)} |`,
  );
  return [
    '# Acceptance records',
    `${counts.pass} pass, ${counts.fail} fail, ${counts.needs_review} to review, ${counts.not_run} not run. Started at ${records[0]?.run_at}.`,
    ['| Scenario | Verdict | Purpose |', '|---|---|---|', ...rows].join('\n'),
    `\`\`\`json\n${JSON.stringify(records[0]?.environment, null, 2)}\n\`\`\``,
    ...records.map(sectionOf),
  ].join('\n\n');
}

/** Writes each record as it comes, so that an interrupted run keeps what it has, and then the page. */
export async function saveRecords(
  folder: string,
  coming: AsyncIterable<AcceptanceRecord> | AcceptanceRecord[],
  say: (line: string) => void,
): Promise<Summary> {
  await mkdir(folder, { recursive: true });
  const records: AcceptanceRecord[] = [];
  const counts = { pass: 0, fail: 0, needs_review: 0, not_run: 0 };
  for await (const record of coming) {
    await writeFile(join(folder, fileOf(record)), masked(`${JSON.stringify(record, null, 2)}\n`));
    // Masked before Markdown's escapes can change a token's shape.
    records.push(JSON.parse(masked(JSON.stringify(record))));
    counts[record.verdict] += 1;
    say(`${record.verdict.padEnd(12)} ${record.scenario}  ${record.purpose}`);
  }
  const page = join(folder, 'index.md');
  await writeFile(page, `${pageOf(records, counts)}\n`);
  return {
    ...counts,
    page,
    records: records.map((record) => {
      const { scenario, verdict, review } = record;
      return { scenario, verdict, cause: review.cause, file: join(folder, fileOf(record)) };
    }),
  };
}
