import { writeFile } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import type { Download } from '../contract/endpoint.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';

/** A shop's text must not be able to move the cursor or recolour the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, ' ');

export function print(text: string): void {
  process.stdout.write(`${printable(text).trimEnd()}\n`);
}

/** Progress and advice, kept apart from the data on stdout. */
export function say(text: string): void {
  process.stderr.write(`${printable(text).trimEnd()}\n`);
}

export function show<T>({ json }: { json?: boolean }, data: T, render: (data: T) => string): void {
  if (json) process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
  else print(render(data));
}

export function endingOf<const Ending extends string>(file: string, endings: Ending[]): Ending {
  const ending = endings.find((each) => file.toLowerCase().endsWith(`.${each}`));
  if (ending) return ending;
  throw new ShipwatchError('VALIDATION_FAILED', `--output must end in one of .${endings.join(', .')}.`);
}

export async function saveAs(options: { json?: boolean }, file: string, { bytes }: Download): Promise<void> {
  await writeFile(file, bytes).catch((error: unknown) => {
    throw new ShipwatchError('VALIDATION_FAILED', `The file could not be written: ${messageOf(error)}`);
  });
  show(options, { file }, () => `Wrote ${file}`);
}

type Cell = string | number | null | undefined;

export function table(header: string[], rows: Cell[][]): string {
  const lines = [header, ...rows.map((row) => row.map((cell) => String(cell ?? '-').replace(/\s+/g, ' ')))];
  const widths = header.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0),
  );
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** `flag` is what gives the same answer where nobody is there to type it. */
export async function ask(question: string, flag: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  try {
    lines.setPrompt(`${question} `);
    lines.prompt();
    for await (const line of lines) return line.trim();
  } finally {
    lines.close();
  }
  throw new ShipwatchError('VALIDATION_FAILED', `Nobody answered. Give ${flag}.`);
}

/** Asks for a yes. Anything else makes the command's answer "no". */
export async function confirmed(question: string): Promise<boolean> {
  if (/^y(es)?$/i.test(await ask(`\n${question} [y/N]`, '--yes'))) return true;
  process.exitCode = 1;
  say('Nothing was decided.');
  return false;
}

export const percent = (share: number | null): string | null =>
  share === null ? null : `${(share * 100).toFixed(1)}%`;

export const warningLines = (warnings: string[]): string[] =>
  warnings.map((warning) => `Warning: ${warning}`);
