import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { deliverySuite, resumed } from '../support/delivery-suite.js';
import { startFaultProxy } from '../support/fault-proxy.js';
import { startShipwatch, testLifetime } from '../support/harness.js';
import { startRedmine } from './redmine.js';

const redmine = await startRedmine();
const proxy = await startFaultProxy(redmine.url);
afterAll(() => Promise.all([proxy.close(), redmine.close()]));

test("three issues appear, and the check passes on Redmine's own page only as a user who may see them", async () => {
  const shipwatch = await startShipwatch(testLifetime(), {
    settings: {
      verify_tickets: true,
      sites: { redmine: { origin: redmine.url, user: '.flyout-menu__avatar a.user' } },
      shops: { A: { desk: { ...redmine.settings, site: 'redmine' } } },
    },
    variables: redmine.env,
  });
  async function signInAs(user, role = 'approver') {
    const file = join(shipwatch.environment.cwd, 'state.json');
    writeFileSync(file, JSON.stringify(await redmine.signIn(user)));
    const args = [
      'session',
      'login',
      'redmine',
      '--shop',
      'A',
      '--role',
      role,
      '--state',
      file,
      '--user',
      user.login,
    ];
    expect(await shipwatch.cli(args)).toMatchObject({ exitCode: 0 });
  }
  const asSession = { status: 'unverified', verification: { passed: false, failure_class: 'session' } };

  // The agent's sign-in could see the issues, but the check does not borrow it.
  await signInAs(redmine.approver, 'agent');
  const workflow_id = await shipwatch.approved();
  expect(await resumed(shipwatch, workflow_id)).toMatchObject(asSession);

  await signInAs(redmine.outsider);
  expect(await shipwatch.agent('verifyInvestigation', { workflow_id })).toMatchObject(asSession);

  await signInAs(redmine.approver);
  const { status, verification, tickets } = await shipwatch.agent('verifyInvestigation', { workflow_id });
  expect([status, verification.passed, verification.page_summary.url]).toEqual([
    'completed',
    true,
    tickets[2].url,
  ]);
  const subjects = (await redmine.issues()).map(({ subject }) => subject.split(':')[0]);
  expect(subjects).toEqual(['TK-A1001', 'TK-A1002', 'TK-A1003']);
});

deliverySuite(
  {
    settings: { ...redmine.settings, url: proxy.url },
    env: redmine.env,
    proxy,
    tickets: () => redmine.issues(),
  },
  { timeoutMs: 3000, withKill: true },
);
