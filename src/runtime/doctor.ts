import { readLocalServer } from '../client/local.js';
import { connectDesk } from '../desks/connect-desk.js';
import { messageOf } from '../domain/common/errors.js';
import { Problem } from '../domain/common/problem.js';
import { connectSource } from '../sources/live/connect-source.js';
import type { SourceSettings } from '../sources/live/settings.js';
import { openDb, ping } from '../store/db.js';
import { connectTemporal } from './connections.js';
import { checkDailyBackup } from './embedded/backup.js';
import { hasDatabase, majorIn } from './embedded/database.js';
import { findPostgres } from './embedded/postgres-programs.js';
import { findTemporal } from './embedded/temporal-binary.js';
import type { Environment } from './environment.js';
import { Lifetime } from './lifetime.js';
import { createLog } from './log.js';
import { chromiumChoice, tryChromium } from './page-checks/chromium.js';
import { secretReader } from './secrets.js';
import { readSettings } from './settings-file.js';
import { readTemporalTarget } from './temporal/target.js';

/** Says what it found, or throws with the way to mend it. */
type Check = (environment: Environment) => Promise<string>;

const CHECKS: Record<string, Check> = {
  async settings(environment) {
    readSettings(environment);
    return 'valid';
  },

  async database(environment) {
    const { DATABASE_URL, dataDir } = environment;
    if (!DATABASE_URL) {
      const major = majorIn(dataDir);
      if (!major)
        return hasDatabase(dataDir)
          ? `PGlite, in ${dataDir}. \`serve\` moves it to PostgreSQL`
          : `none yet in ${dataDir}`;
      if (await findPostgres(environment, { major })) return `PostgreSQL ${major}, embedded, in ${dataDir}`;
      throw new Error(
        `${dataDir} needs PostgreSQL ${major}. \`shipwatch serve\` installs it, unless SHIPWATCH_POSTGRES_BIN names another.`,
      );
    }
    const db = openDb({ connectionString: DATABASE_URL, connectionTimeoutMillis: 5000 }, () => {});
    try {
      await ping(db);
      return 'PostgreSQL answers';
    } catch (error) {
      throw new Error(`${messageOf(error)}. Check DATABASE_URL, and that the server is running.`);
    } finally {
      await db.destroy();
    }
  },

  async temporal(environment) {
    const target = readTemporalTarget(environment);
    if (target.embedded) {
      const program = findTemporal(environment);
      if (program) return `embedded, with ${program}`;
      throw new Error('The temporal program is not installed. `shipwatch serve` installs it.');
    }
    const lifetime = new Lifetime(createLog('silent'));
    await connectTemporal(target, lifetime).finally(() => lifetime.stop());
    return `${target.connection.address} answers`;
  },

  async browser(environment) {
    return tryChromium(chromiumChoice(environment, readSettings(environment)));
  },

  async server({ SHIPWATCH_URL, dataDir }) {
    const url = SHIPWATCH_URL ?? readLocalServer(dataDir)?.url;
    const response =
      url &&
      (await fetch(`${url.replace(/\/$/, '')}/readyz`, { signal: AbortSignal.timeout(10_000) }).catch(
        () => undefined,
      ));
    if (!response)
      throw new Error(`Not running${url ? ` at ${url}` : ''}. Start it with \`shipwatch serve\`.`);
    if (response.ok) return `ready at ${url}`;
    const problem = Problem.safeParse(await response.json().catch(() => undefined)).data;
    throw new Error(`${url} is not ready. ${problem?.detail ?? `It answered ${response.status}.`}`);
  },
};

export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
}

function run(name: string, check: Promise<string>): Promise<Diagnosis> {
  return check.then(
    (detail) => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: messageOf(error) }),
  );
}

export async function checkSource(source: SourceSettings, environment: Environment): Promise<string> {
  const warnings = await connectSource(source, { secret: secretReader(environment) }).check();
  return [`${source.kind} takes the credentials.`, ...warnings].join(' ');
}

/** One for each outside service in the settings. None of them creates anything. */
function checksOfShops(environment: Environment): Promise<Diagnosis>[] {
  return Object.entries(readSettings(environment).shops).flatMap(([id, { source, desk }]) => [
    ...(source ? [run(`source of ${id}`, checkSource(source, environment))] : []),
    ...(desk ? [run(`desk of ${id}`, connectDesk(desk, { secret: secretReader(environment) }).check())] : []),
  ]);
}

export async function diagnose(environment: Environment): Promise<Diagnosis[]> {
  const basics = await Promise.all(
    Object.entries(CHECKS).map(([name, check]) => run(name, check(environment))),
  );
  const hasSettings = basics.some(({ name, ok }) => name === 'settings' && ok);
  if (!hasSettings) return basics;
  const { backup } = readSettings(environment);
  const daily = backup ? [run('daily backup', checkDailyBackup(environment, backup))] : [];
  return [...basics, ...(await Promise.all([...daily, ...checksOfShops(environment)]))];
}
