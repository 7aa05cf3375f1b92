import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/runtime/package.js';

/** Guards that a run can take out of the built code, each with the rule that must then fail. */
export const GUARDS = {
  'look-up': {
    breaks: 'no duplicate ticket',
    file: 'activities/proposals/send-item.js',
    from: 'await channel.lookUp?.(body, inTime)',
    to: 'null',
  },
  subset: {
    breaks: 'no ticket without approval',
    file: 'activities/proposals/decision.js',
    from: '...decision, note_unsigned',
    to: "...decision, item_ids: decision.decision === 'approve' ? proposal.item_ids : [], note_unsigned",
  },
  doubt: {
    breaks: 'no message twice',
    file: 'desks/mail/smtp.js',
    from: 'mayHaveLeft = true',
    to: 'mayHaveLeft = false',
  },
  shop: {
    breaks: 'nothing seen across shops',
    file: 'operations/proposals/gate.js',
    from: 'shop_id: shopIdOf(caller, named)',
    to: 'shop_id: shopOfWorkflowId(workflow_id)',
  },
};
export type Guard = keyof typeof GUARDS;

export function withoutGuard(guard: Guard, root: string) {
  const { file, from, to } = GUARDS[guard];
  const path = join(root, 'dist', 'src', file);
  const parts = readFileSync(path, 'utf8').split(from);
  if (parts.length !== 2)
    throw new Error(`The guard "${guard}" is no longer in ${file} exactly once. Mend its entry in GUARDS.`);
  return { path, code: parts.join(to) };
}

/** A copy of the built product, which a rebuild cannot change under a run. Gives its CLI. */
export function copyProduct(folder: string, guard?: Guard) {
  for (const part of ['dist', 'package.json', 'temporal.yaml', 'skills'])
    cpSync(join(PACKAGE_ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'));
  if (guard) {
    const { path, code } = withoutGuard(guard, folder);
    writeFileSync(path, code);
  }
  return join(folder, 'dist', 'src', 'main.js');
}
