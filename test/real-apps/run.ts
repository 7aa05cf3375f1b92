// `npm run test:real-apps [app…]`: true and false claims about real apps, put to a real server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { setUp } from '../../scripts/set-up.js';
import { createClient } from '../../src/client/client.js';
import { untilChecked } from '../../src/client/page-checks.js';
import { newNamespace, quietLifetime, throwAwayFolder } from '../../src/evaluation/acceptance/instance.js';
import { BUILT_CLI, launchServe } from '../../src/evaluation/acceptance/process.js';
import { startSharedParts } from '../../src/evaluation/acceptance/shared-parts.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { writeSetting } from '../../src/runtime/settings-file.js';
import { startApps } from './apps.js';
import { type App, type Claim, DRAFTED, writtenChecks } from './claims.js';

const LEAST_TRUE_PASSING = 0.95;
const SOCKETS = { streamlit: '/_stcore/stream', nicegui: '/_nicegui_ws/socket.io/' };

const isWanted = (app: App) => process.argv.length === 2 || process.argv.includes(app);
const lifetime = quietLifetime();
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => lifetime.stop().then(() => process.exit(3)));

setUp();
try {
  const { urls, sessions, variables } = await startApps(lifetime);
  const parts = await startSharedParts(readEnvironment(), console.error, lifetime);
  const namespace = await newNamespace(parts.temporalAddress, lifetime);
  const environment = throwAwayFolder({ variables: { ...namespace.variables, ...variables } }, lifetime);
  const { url, shops } = await launchServe(environment, lifetime);
  const agent = createClient(() => ({ url, token: shops.A.agent_token }));
  const claims: { action: string; claim: Claim; isTrue: boolean }[] = [];

  let drafted = 0;
  for (const [index, [app, path, name, first, other, wrong]] of DRAFTED.entries()) {
    if (!isWanted(app)) continue;
    const action = `${app}_${name}_${index}`;
    const args = ['check', 'new', action, '--save', '--shop', 'A', '--site', app, '--url', urls[app] + path];
    args.push('--id', first[0], '--expect', `${name}=${first[1]}`);
    if (SOCKETS[app]) args.push('--trust-socket', SOCKETS[app]);
    if (sessions[app]) {
      writeFileSync(join(environment.cwd, 'state.json'), JSON.stringify(sessions[app].state));
      args.push('--state', 'state.json');
    }
    const options = { cwd: environment.cwd, env: environment.variables, extendEnv: false, reject: false };
    const { failed, stderr } = await execa(process.execPath, [BUILT_CLI, ...args], options);
    console.error(failed ? `check new ${action}: ${stderr}` : `wrote ${action}`);
    drafted += failed ? 0 : 1;
    for (const [id, value] of [other, wrong])
      claims.push({ action, claim: [id, { [name]: value }], isTrue: id === other[0] && value === other[1] });
  }

  // Django's admin draws the name in capitals, and that is how a person would give it.
  if (isWanted('django')) {
    writeSetting(environment, ['sites', 'django', 'user'], '#user-tools strong');
    await agent('saveSession', { site: 'django', state: sessions.django.state, user_name: 'CLERK' });
  }
  for (const [index, { holds, fails, ...check }] of writtenChecks(urls).entries()) {
    if (!isWanted(check.site)) continue;
    const action = `${check.site}_written_${index}`;
    writeSetting(environment, ['checks', action], check);
    claims.push(...[...holds, ...fails].map((claim) => ({ action, claim, isTrue: holds.includes(claim) })));
  }

  const results: { isTrue: boolean; passed: boolean }[] = [];
  console.log('| check | id | intended | claim | result | s |\n|---|---|---|---|---|---|');
  for (const { action, claim, isTrue } of claims) {
    const [business_id, intended] = claim;
    const start = performance.now();
    const result = await untilChecked((check_id) =>
      agent('verifyAction', { action, business_id, intended, check_id }),
    ).then(
      ({ failure_class, failures }) =>
        failure_class ? `${failure_class}: ${failures[0].seen.slice(0, 40)}` : 'pass',
      (error) => `${error.code}: ${error.extra?.why ?? error.message.slice(0, 60)}`,
    );
    const passed = result === 'pass';
    results.push({ isTrue, passed });
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    const cells = [
      action,
      business_id,
      Object.values(intended ?? {}),
      isTrue,
      `${passed === isTrue ? '' : 'WRONG '}${result}`,
      seconds,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }

  const [truths, falsehoods] = [true, false].map((truth) => results.filter(({ isTrue }) => isTrue === truth));
  const [passing, wrongPasses] = [truths, falsehoods].map(
    (some) => some.filter(({ passed }) => passed).length,
  );
  console.log(
    `\n${passing} of ${truths.length} true claims passed. ${wrongPasses} of ${falsehoods.length} false ones did. \`check new\` wrote ${drafted} of the checks.`,
  );
  process.exitCode = wrongPasses === 0 && passing >= LEAST_TRUE_PASSING * truths.length ? 0 : 1;
} finally {
  await lifetime.stop();
}
