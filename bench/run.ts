import { busyImports } from './busy-imports.js';

// `npm run bench [name…]` prints each figure beside its yardstick from the same run.

import { setUp } from '../scripts/set-up.js';
import { quietLifetime } from '../src/evaluation/acceptance/instance.js';
import { startPostgres } from '../test/support/postgres.js';
import { backlog, chase } from './backlog.js';
import { consolePages } from './console.js';
import { embedded, start } from './embedded.js';
import { fairShare } from './fair-share.js';
import { flow } from './flow.js';
import { history } from './history.js';
import { largeShop } from './large-shop.js';
import { largeSweep } from './large-sweep.js';
import { mcpStart } from './mcp-start.js';
import { render } from './measure.js';
import { notebook } from './notebook.js';
import { pageCheck } from './page-check.js';
import { waiting } from './waiting.js';

const BENCHMARKS = {
  flow,
  'page-check': pageCheck,
  'mcp-start': mcpStart,
  'large-shop': largeShop,
  embedded,
  start,
  history,
  backlog,
  chase,
  'fair-share': fairShare,
  console: consolePages,
  'busy-imports': busyImports,
  'large-sweep': largeSweep,
  waiting,
  notebook,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => name in BENCHMARKS)) {
  console.error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

setUp();
console.log('| work | figure | beside | figure | ratio | target |\n|---|---|---|---|---|---|');
for (const name of names) {
  const lifetime = quietLifetime();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => lifetime.stop().then(() => process.exit(3)));
  try {
    const { url } = await startPostgres(lifetime, { durable: true });
    for (const figure of await BENCHMARKS[name]({ postgresUrl: url, lifetime })) console.log(render(figure));
  } finally {
    await lifetime.stop();
  }
}
