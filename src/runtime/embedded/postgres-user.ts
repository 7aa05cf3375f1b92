// PostgreSQL refuses to run as root, and no other user could enter root's data folder or cache.
import { statSync } from 'node:fs';
import { execa } from 'execa';
import { ShipwatchError } from '../../domain/common/errors.js';

const NOBODY = 65_534;

export interface PostgresUser {
  /** The words before each of PostgreSQL's commands. */
  launcher: string[];
  /** Who must own the database's files, if root has to see to that. */
  owner?: number;
}

/** An ordinary user with no capabilities, whose files are root's. */
const IN_USER_NAMESPACE: PostgresUser = {
  launcher: ['unshare', '--user', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`],
  owner: 0,
};

/** A container seldom allows a user namespace. There it is `nobody`, with the one right to pass root's folders. */
const AS_NOBODY: PostgresUser = {
  launcher: [
    'setpriv',
    `--reuid=${NOBODY}`,
    `--regid=${NOBODY}`,
    '--clear-groups',
    '--no-new-privs',
    // Without this, `access()` would answer as if it had no such right.
    '--securebits=+no_setuid_fixup',
    '--inh-caps=-all,+dac_override',
    '--ambient-caps=+dac_override',
  ],
  owner: NOBODY,
};

/** The first that can enter `folder`. A user namespace cannot where that lies in another user's home. */
export async function choosePostgresUser(folder: string): Promise<PostgresUser> {
  if (process.getuid?.() !== 0) return { launcher: [] };
  for (const user of [IN_USER_NAMESPACE, AS_NOBODY]) {
    const [program = '', ...flags] = user.launcher;
    if (!(await execa(program, [...flags, 'test', '-x', folder], { reject: false })).failed) return user;
  }
  throw new ShipwatchError(
    'UNAVAILABLE',
    'PostgreSQL refuses root, and neither `unshare` nor `setpriv` can make it another user here. Run shipwatch as an ordinary user.',
  );
}

/** The same folder may be served in a container one day, and outside it the next. */
export async function handOver(folder: string, { owner }: PostgresUser): Promise<void> {
  const { uid } = statSync(folder);
  if (owner === undefined || uid === owner) return;
  // Taken over by root, it would no longer open for its owner.
  if (uid !== 0 && uid !== NOBODY)
    throw new ShipwatchError('UNAVAILABLE', `${folder} belongs to user ${uid}. Run shipwatch as that user.`);
  // chown does the top folder last, so one that was cut short is run again.
  await execa('chown', ['-R', `${owner}:${owner}`, folder]);
}
