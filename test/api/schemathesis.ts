// `npm run test:schemathesis`: drives a throw-away instance from its own OpenAPI document, as each role. Arguments go
// to Schemathesis.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { setUp } from '../../scripts/set-up.js';
import { createClient } from '../../src/client/client.js';
import { openInstance, quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { startSharedParts } from '../../src/evaluation/acceptance/shared-parts.js';
import { BASELINE } from '../../src/evaluation/eval/trace-rules.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { withParts } from '../../src/runtime/lifetime.js';
import { pythonWith } from '../support/python.js';

const CHECKS =
  'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';

setUp();
const program = join(await pythonWith('schemathesis==4.32.5'), 'schemathesis');
const lifetime = quietLifetime();
try {
  const parts = await startSharedParts(readEnvironment(), console.error, lifetime);
  for (const role of ['agent', 'approver', 'admin'] as const) {
    await withParts(lifetime, async (own) => {
      // With no site, desk or notebook in the settings, no request can reach beyond this instance.
      const settings = { verify_tickets: false, limits: { requests_per_minute: 1_000_000 } };
      const { url, admin_token, environment } = await openInstance(parts, { settings }, own);
      const admin = createClient(() => ({ url, token: admin_token }));
      const { workflow_id } = await admin('startInvestigation', {
        shop: 'A',
        request_id: 'seed',
        ...BASELINE,
      });
      const chase = await admin('startChase', { shop: 'A', request_id: 'seed' });
      const { token } = await admin('createToken', { shop: 'A', role, name: 'schemathesis' });
      // Made-up ids would stop nearly every request at a 404.
      const known = {
        shop: 'A',
        'body.shop': 'A',
        'path.order_id': 'A1001',
        'path.workflow_id': workflow_id,
        'path.message_id': chase.messages[0].message_id,
      };
      const pairs = Object.entries(known).map(([name, value]) => `"${name}" = "${value}"`);
      const operations = `
[[operations]]
include-path-regex = "^/v1/chases/"
parameters = { "path.workflow_id" = "${chase.workflow_id}" }

# A made-up connection would be dialled.
[[operations]]
include-path = "/v1/connections/{name}"
enabled = false`;
      writeFileSync(
        join(environment.cwd, 'schemathesis.toml'),
        ['[parameters]', ...pairs, operations].join('\n'),
      );

      console.log(`\nAs ${role}`);
      const flags = [
        '--checks',
        CHECKS,
        '--max-examples',
        '25',
        '--header',
        `Authorization: Bearer ${token}`,
      ];
      const { failed } = await execa(
        program,
        ['run', `${url}/openapi.json`, ...flags, '--request-timeout', '40', ...process.argv.slice(2)],
        {
          cwd: environment.cwd,
          stdio: 'inherit',
          reject: false,
        },
      );
      if (failed) process.exitCode = 1;
    });
  }
} finally {
  await lifetime.stop();
}
process.exit();
