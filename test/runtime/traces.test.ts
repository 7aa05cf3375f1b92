import { expect, test } from 'vitest';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { connectMcp, useTool } from '../../src/mcp/connect.js';
import { startRedmineStandIn } from '../chaos/redmine-stand-in.js';
import { newEnvironment, spawnShipwatch, testLifetime } from '../support/harness.js';
import { listen } from '../support/listen.js';

test('one trace leads from an MCP call to the desk, and holds no token or order text', async () => {
  const lifetime = testLifetime();
  const spans = [];
  const collector = await listen((_request, body, response) => {
    for (const { scopeSpans } of JSON.parse(body).resourceSpans)
      spans.push(...scopeSpans.flatMap((scope) => scope.spans));
    response.end('{}');
  });
  const desk = await startRedmineStandIn();
  for (const { close } of [collector, desk]) lifetime.onStop(close);
  const { environment } = await newEnvironment(lifetime, {
    settings: { shops: { A: { desk: desk.settings } } },
    variables: {
      REDMINE_KEY: 'the-desk-key',
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    },
  });
  const server = await spawnShipwatch(environment, lifetime);
  const workflow_id = await server.approved();
  const mcp = await connectMcp({
    command: process.execPath,
    args: [BUILT_CLI, 'mcp', '--shop', 'A', '--data-dir', environment.dataDir],
    env: environment.variables,
  });
  await useTool(mcp, 'get_order_evidence', { order_id: 'Private words' });
  expect((await useTool(mcp, 'resume_investigation', { workflow_id })).text).toContain('"completed"');
  await mcp.close();
  await server.kill('SIGTERM');

  function pathTo({ name, traceId, parentSpanId }) {
    const parent = spans.find((span) => span.traceId === traceId && span.spanId === parentSpanId);
    return [...(parent ? pathTo(parent) : []), name];
  }
  expect(spans.filter(({ name }) => name === 'POST').map(pathTo)).toEqual(
    Array(3).fill([
      'tools/call resume_investigation',
      'POST /v1/investigations/:workflow_id/resume',
      'signal resume',
      'activity sendTickets',
      'POST',
    ]),
  );
  const sent = JSON.stringify(spans);
  expect(sent).toContain('NOT_FOUND');
  expect(sent).not.toMatch(/sw_|the-desk-key|Private|kettle|Held for review|A100\d/i);
});
