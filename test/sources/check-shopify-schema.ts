// Validates the Shopify queries against the schema that Shopify publishes in its package @shopify/dev-mcp.
// That package is large, so it is fetched only here: npx tsx test/sources/check-shopify-schema.ts
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execaSync } from 'execa';
import {
  assertEnumType,
  buildClientSchema,
  extendSchema,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from 'graphql';
import { UNSHIPPED } from '../../src/sources/live/shopify/order.js';
import { PAYMENTS } from '../../src/sources/live/shopify/payment.js';
import { API_VERSION, QUERIES } from '../../src/sources/live/shopify/queries.js';

function publishedSchema() {
  const cwd = mkdtempSync(join(tmpdir(), 'shopify-schema-'));
  try {
    const file = `package/dist/data/admin_${API_VERSION}.json.gz`;
    const archive = execaSync('npm', ['pack', '--silent', '@shopify/dev-mcp@1.16.0'], { cwd }).stdout;
    execaSync('tar', ['xzf', archive, file], { cwd });
    return buildClientSchema(JSON.parse(gunzipSync(readFileSync(join(cwd, file))).toString()).data);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function report(name, faults) {
  console.log(`${name}: ${faults.join('; ') || 'ok'}`);
  if (faults.length > 0) process.exitCode = 1;
}

// The package holds a release candidate, from before this field came. It is the one thing that goes unchecked.
const schema = extendSchema(
  publishedSchema(),
  parse('extend type Order { displayRequestedEditStatus: String }'),
);
for (const [name, query] of Object.entries(QUERIES)) {
  report(name, validate(schema, parse(query), [...specifiedRules, NoDeprecatedCustomRule]));
}
for (const [name, known] of Object.entries({
  OrderDisplayFinancialStatus: [...PAYMENTS.keys()],
  OrderDisplayFulfillmentStatus: ['FULFILLED', 'RESTOCKED', ...UNSHIPPED],
})) {
  const values = assertEnumType(schema.getType(name)).getValues();
  report(
    name,
    values.filter((value) => !known.includes(value.name)).map((value) => `${value.name} is not handled`),
  );
}
