import { once } from 'node:events';
import { createServer } from 'node:http';
import { connectMcp } from '../../../mcp/connect.js';
import { freePort, portOf } from '../../../runtime/embedded/ports.js';
import { throwAwayFolder } from '../instance.js';
import { BUILT_CLI, killEmbeddedTemporal, launchServe } from '../process.js';
import { BASELINE, ok, type Scenario, type Stage } from '../stage.js';
import { checkTickets, completedWith, decide, read, resumeToEnd, started } from './moves.js';

async function checkToolsFail(stage: Stage, port: number): Promise<void> {
  const env = {
    SHIPWATCH_URL: `http://127.0.0.1:${port}`,
    SHIPWATCH_TOKEN: 'any',
    SHIPWATCH_TIMEOUT: '500ms',
  };
  const client = await connectMcp({ command: process.execPath, args: [BUILT_CLI, 'mcp'], env });
  stage.lifetime.onStop(() => client.close());
  stage.check('a read is an error, and no list', await stage.tool('list_overdue_orders', BASELINE, client), {
    isError: true,
    body: { code: 'UNAVAILABLE', retryable: true, total: undefined, items: undefined },
  });
  stage.check(
    'a write says that its outcome is unknown',
    await stage.tool('start_investigation', { request_id: 'S23' }, client),
    {
      isError: true,
      body: { code: 'OUTCOME_UNKNOWN', detail: /same request_id/ },
    },
  );
}

export const OUTAGES: Scenario[] = [
  {
    id: 'S20',
    purpose: 'Kill everything while an investigation awaits approval, and restart on the same data',
    expected: 'the same workflow_id answers, and can be approved and resumed',
    writes: 'one investigation, and three tickets',
    async run(stage) {
      const environment = throwAwayFolder({}, stage.lifetime);
      const first = await launchServe(environment, stage.lifetime);
      stage.server = first;
      const workflow_id = await started(stage, 'S20');

      await first.kill();
      stage.check(
        'the Temporal server was running, and is killed too',
        await killEmbeddedTemporal(environment),
        true,
      );
      stage.did(
        'Killed shipwatch and its Temporal server with SIGKILL, and started again on the same folder.',
      );
      const second = await launchServe(environment, stage.lifetime);
      stage.server = second;
      stage.check(
        'it still awaits approval',
        await read(stage, workflow_id),
        ok({ workflow_id, status: 'awaiting_approval' }),
      );
      stage.check(
        'it can be approved',
        await decide(stage, workflow_id, 'approve'),
        ok({ status: 'approved' }),
      );

      await second.kill();
      stage.did('Killed shipwatch alone, which leaves its Temporal server behind, and started again.');
      stage.server = await launchServe(environment, stage.lifetime);
      stage.check('each ticket is created', await resumeToEnd(stage, workflow_id), completedWith('created'));
      await checkTickets(stage);
    },
  },
  {
    id: 'S23',
    purpose: 'Call MCP tools over stdio while the API is down, and while it hangs',
    expected:
      'a tool error: a read never looks like "no orders", and a write says to retry with the same request_id',
    writes: null,
    async run(stage) {
      stage.did('Pointed the MCP server at a port where nothing listens.');
      await checkToolsFail(stage, await freePort());

      const hanging = createServer(() => {}).listen(0, '127.0.0.1');
      stage.lifetime.onStop(() => hanging.close().closeAllConnections());
      await once(hanging, 'listening');
      stage.did('Pointed it at a server that never answers.');
      await checkToolsFail(stage, portOf(hanging.address()));
    },
  },
];
