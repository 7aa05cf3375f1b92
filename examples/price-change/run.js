// `npm run example`: an agent changes a price from 99 to 79, and hears in the same reply that customers cannot see it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setUp } from '../../scripts/set-up.js';
import { startShop } from './shop.js';

setUp();
const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');

const shop = await startShop();
const folder = mkdtempSync(join(tmpdir(), 'shipwatch-example-'));
const settings = readFileSync(new URL('shipwatch.yaml', import.meta.url), 'utf8');
writeFileSync(join(folder, 'shipwatch.yaml'), settings.replaceAll('https://shop.example.com', shop.url));

console.log('Starting a throw-away shipwatch…');
const cli = fileURLToPath(new URL('../../bin/shipwatch.js', import.meta.url));
// None of your own variables, so that it cannot reach your real database.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|TEMPORAL_|SHIPWATCH_(URL|TOKEN|CONFIG|DATA))/.test(name),
  ),
);
const server = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
  cwd: folder,
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const stopped = once(server, 'exit');
const clients = [];

async function connect(...args) {
  const client = new Client({ name: 'example', version: '1' });
  clients.push(client);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, ...args], cwd: folder }),
  );
  return client;
}

try {
  await Promise.race([once(server.stdout, 'data'), stopped]);
  const shopTools = fileURLToPath(new URL('shop-tools.js', import.meta.url));
  const wrapped = await connect('wrap', '--shop', 'A', '--', process.execPath, shopTools, shop.url);

  console.log("\n1. The agent changes the price from 99 to 79, with the shop's own tool. The reply:");
  const { content } = await wrapped.callTool({ name: 'set_price', arguments: { id: 'kettle', price: 79 } });
  const { message, verification: before } = JSON.parse(content[1].text);
  console.log(`   ${content[0].text}\n   ${message}`);
  console.log(`   ${before?.advice}`);
  for (const { assertion, expected, seen } of before?.failures ?? [])
    console.log(`   ${assertion}: expected ${expected}, saw ${seen}`);

  await fetch(`${shop.url}/api/purge`, { method: 'POST' });
  console.log('\n2. The cache is purged. The price is not written again.');
  const input = { action: 'update_price', business_id: 'kettle', intended: { price: 79 } };
  const again = await (await connect('mcp', '--shop', 'A')).callTool({
    name: 'verify_action',
    arguments: input,
  });
  const passed = again.structuredContent?.passed;
  console.log(`   verify_action: ${passed ? 'passed' : again.content[0].text}`);
  console.log(`   Writes that the shop saw: ${shop.writes()}`);
  process.exitCode = before?.failure_class === 'stale_cache' && passed && shop.writes() === 1 ? 0 : 1;
} finally {
  await Promise.all(clients.map((client) => client.close()));
  server.kill();
  await stopped;
  shop.close();
  rmSync(folder, { recursive: true, force: true });
}
