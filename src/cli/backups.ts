import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type CommonOptions, command, environmentOf } from './command.js';
import { withLifetime } from './lifetime.js';
import { say, show, table } from './output.js';

const load = () => import('../runtime/embedded/backup.js');

export function addBackupCommands(program: Command): void {
  command(
    program,
    'backup <file>',
    'save the embedded database and its secrets, while it runs or not',
  ).action(async (file: string, options: CommonOptions) => {
    const environment = environmentOf(options);
    const { backUp } = await load();
    const facts = await withLifetime(environment, (lifetime) =>
      backUp(environment, resolve(file), say, lifetime),
    );
    show(
      options,
      facts,
      ({ rows }) => `Wrote ${rows} rows to ${file}. It holds the tokens, so keep it private.`,
    );
  });

  command(program, 'restore <file>', 'load a backup into a data folder that is not being served')
    .option('--replace', 'put the database that is there aside')
    .action(async (file: string, options: CommonOptions & { replace?: boolean }) => {
      const environment = environmentOf(options);
      const { restore } = await load();
      const asked = { file: resolve(file), replace: options.replace };
      const facts = await withLifetime(environment, (lifetime) => restore(environment, asked, say, lifetime));
      show(options, facts, ({ rows, made_at, replaced, access_kept, members }) =>
        [
          `Restored and compared ${rows} rows, as of ${made_at}. Run \`shipwatch serve\`, and open investigations go on.`,
          access_kept
            ? 'Whoever was removed or revoked since then stays out, and rights and passwords are as they were just now.'
            : `These have access, as they had then. Remove or revoke any who should not:\n${table(
                ['id', 'shop', 'role', 'name'],
                members.map(({ id, shop_id, role, name }) => [id, shop_id ?? '(all)', role, name]),
              )}`,
          ...(replaced ? [`What was there before is in ${replaced}.`] : []),
        ].join('\n'),
      );
    });
}
