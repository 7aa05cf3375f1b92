import { createReadStream } from 'node:fs';
import { json } from 'node:stream/consumers';
import type { Command } from 'commander';
import { z } from 'zod';
import { ENDPOINTS, type Output } from '../contract/index.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { parseInput, plural } from '../domain/common/text.js';
import { addAcceptanceCommand } from './acceptance.js';
import { type CommonOptions, clientOf, EXIT, shopCommand } from './command.js';
import { addEvalCommand } from './eval.js';
import { type PeriodOptions, periodFrom, withPeriod } from './orders.js';
import { show, table } from './output.js';

async function readDraft(file: string): Promise<object> {
  const draft = await json(file === '-' ? process.stdin : createReadStream(file)).catch((error: unknown) => {
    throw new ShipwatchError('VALIDATION_FAILED', `The draft could not be read as JSON: ${messageOf(error)}`);
  });
  return parseInput(z.looseObject({}), draft);
}

function renderCheck({ passed, overdue_count, issues, criteria }: Output<'checkReport'>): string {
  const rows = issues.map(({ order_id, code, detail }) => [order_id, code, detail]);
  const verdict = passed
    ? `The draft agrees with the record: ${plural(overdue_count, 'overdue order')}.`
    : table(['ORDER', 'ISSUE', 'DETAIL'], rows);
  return [verdict, ...criteria.warnings.map((warning) => `Warning: ${warning}`)].join('\n');
}

export function addAgentCommands(program: Command): void {
  withPeriod(
    shopCommand(
      program,
      'check-report <file>',
      "compare a draft's claims (JSON; - for stdin) with the record",
    ),
  ).action(async (file: string, options: CommonOptions & PeriodOptions) => {
    const flags = Object.entries({ shop: options.shop, ...periodFrom(options) }).filter(([, value]) => value);
    const draft = parseInput(ENDPOINTS.checkReport.input, {
      ...(await readDraft(file)),
      ...Object.fromEntries(flags),
    });
    const result = await clientOf({ ...options, shop: draft.shop }, 'agent')('checkReport', draft);
    show(options, result, renderCheck);
    if (!result.passed) process.exitCode = EXIT.no;
  });
  addEvalCommand(program);
  addAcceptanceCommand(program);
}
