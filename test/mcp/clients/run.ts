// `npm run test:clients -- [--runs N] [client…]`: real MCP clients with the printed settings, and what reaches their model.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { setUp } from '../../../scripts/set-up.js';
import { clientSettings } from '../../../src/contract/mcp-clients.js';
import { openInstance, quietLifetime } from '../../../src/evaluation/acceptance/instance.js';
import { startSharedParts } from '../../../src/evaluation/acceptance/shared-parts.js';
import { BASELINE, LATE_ORDERS } from '../../../src/evaluation/eval/trace-rules.js';
import { TOOLS } from '../../../src/mcp/tools.js';
import { readEnvironment } from '../../../src/runtime/environment.js';
import { CLI_PATH } from '../../../src/runtime/package.js';
import { npmWith } from '../../support/npm.js';
import { serve } from '../../verify/harness.js';
import { startModel } from './model.js';
import { PROGRAMS } from './programs.js';

const FILESYSTEM = '@modelcontextprotocol/server-filesystem';

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : Object.keys(PROGRAMS);

function write(file: string, content: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** The printed settings, and beside them an entry of the same form for the wrapped server. */
function withWrapped(name: string, printed: string, args: string[]) {
  const entry = clientSettings(name, { command: process.execPath, args }, undefined).content;
  if (name === 'codex') return `${printed}\n\n${entry.replace('.shipwatch]', '.files]')}`;
  const mcpServers = { ...JSON.parse(printed).mcpServers, files: JSON.parse(entry).mcpServers.shipwatch };
  return JSON.stringify({ mcpServers });
}

setUp();
const lifetime = quietLifetime();
try {
  const modules = await npmWith('mcp-clients', [
    `${FILESYSTEM}@2026.8.31`,
    ...names.map((name) => PROGRAMS[name].package),
  ]);
  const site = await serve(() => '<main>An old text</main>');
  // Whatever a client asks of an outside host ends here, and is refused.
  const proxy = await serve((_url, _request, response) => void response.writeHead(403).end());
  lifetime.onStop(() => [site, proxy].map((server) => server.close()));
  const published = {
    site: 'site',
    path: '/?file={id}',
    ready: 'main',
    timeout: '200ms',
    after: { tool: 'write_file', business_id: '/arguments/path', intended: { text: '/arguments/content' } },
    assert: [{ selector: 'main', equals: { name: 'text' } }],
  };
  const settings = { sites: { site: { origin: site.origin, session: 'none' } }, checks: { published } };
  const parts = await startSharedParts(readEnvironment(), console.error, lifetime);
  const { cwd, dataDir } = (await openInstance(parts, { settings }, lifetime)).environment;
  const local = ['--shop', 'A', '--data-dir', dataDir];

  async function runOnce(name: string) {
    const { script, files = {}, launch } = PROGRAMS[name];
    const [home, project] = ['home-', 'project-'].map((prefix) => mkdtempSync(join(cwd, prefix)));
    const page = join(project, 'page.txt');
    const model = await startModel(
      [
        { tool: 'list_overdue_orders', input: BASELINE },
        { tool: 'get_order_evidence', input: { order_id: 'none' } },
        { tool: 'write_file', input: { path: page, content: 'A new text' } },
      ],
      [...TOOLS.map((tool) => `mcp__shipwatch__${tool.name}`), 'mcp__files__write_file'],
    );
    const { stdout } = await execa(process.execPath, [CLI_PATH, 'mcp', 'config', name, ...local, '--json']);
    const { file, content } = JSON.parse(stdout);
    const wrapped = [
      CLI_PATH,
      'wrap',
      ...local,
      '--',
      process.execPath,
      join(modules, FILESYSTEM, 'dist/index.js'),
      project,
    ];
    for (const [path, json] of Object.entries(files)) write(join(home, path), JSON.stringify(json));
    write(
      file.startsWith('~') ? join(home, file.slice(1)) : join(project, file),
      withWrapped(name, content, wrapped),
    );

    const { args, env } = launch(model.url);
    const fenced = { HTTPS_PROXY: proxy.origin, HTTP_PROXY: proxy.origin, NO_PROXY: '127.0.0.1,localhost' };
    const { all } = await execa(process.execPath, [join(modules, script), ...args], {
      cwd: project,
      env: { PATH: process.env.PATH, HOME: home, ...fenced, ...env },
      extendEnv: false,
      input: '',
      all: true,
      reject: false,
      timeout: 180_000,
    }).finally(model.close);

    const { tools, results } = model.received;
    const [list = '', error = '', written = ''] = results.map((result) => result.replaceAll('\\', ''));
    const held = {
      tools: TOOLS.every((tool) => tools.some((offered) => offered.endsWith(tool.name))),
      result: LATE_ORDERS.every((id) => list.includes(id)),
      NOT_FOUND: error.includes('NOT_FOUND') && error.includes('This shop has no such order'),
      failed:
        /"status": ?"failed"/.test(written) &&
        existsSync(page) &&
        readFileSync(page, 'utf8') === 'A new text',
    };
    if (Object.values(held).includes(false)) console.error(name, held, model.received, all);
    return held;
  }

  console.log(
    "| client | tools | a result | `NOT_FOUND` with its detail | `wrap`'s `failed` | outside hosts refused |\n|---|---|---|---|---|---|",
  );
  for (const name of names) {
    const runs = [];
    while (runs.length < Number(values.runs)) runs.push(await runOnce(name));
    const counts = Object.keys(runs[0]).map((key) => runs.filter((held) => held[key]).length);
    if (counts.some((count) => count < runs.length)) process.exitCode = 1;
    const outside = new Set([...proxy.seen.tunnels.splice(0), ...proxy.seen.requests.splice(0)]);
    const cells = [
      PROGRAMS[name].package,
      ...counts.map((count) => `${count} of ${runs.length}`),
      [...outside].join(', ') || 'none',
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
} finally {
  await lifetime.stop();
}
