import { fileURLToPath } from 'node:url';
import { Argument, type Command } from 'commander';
import { type Client, createClient } from '../client/client.js';
import { localConnection, readLocalServer } from '../client/local.js';
import { ENDPOINTS } from '../contract/index.js';
import {
  clientSettings,
  type Launch,
  MCP_CLIENTS,
  type McpClientName,
  TOKEN_VARIABLE,
} from '../contract/mcp-clients.js';
import { parseToolGroups, toolGroups } from '../mcp/tools.js';
import type { Environment } from '../runtime/environment.js';
import { CLI_PATH, VERSION } from '../runtime/package.js';
import { startTraces } from '../runtime/traces.js';
import {
  type CommonOptions,
  connectionOf,
  EXIT,
  environmentOf,
  localCommand,
  shopCommand,
} from './command.js';
import { say, show } from './output.js';

const TOOLS_FLAG = ['--tools <groups>', `only some of ${toolGroups().join(',')}`] as const;

type McpOptions = CommonOptions & { tools?: string };

/** Absolute paths, since a client starts the server from a folder of its own. */
export function mcpLaunch({ dataDir }: Environment, shop: string | undefined, tools?: string): Launch {
  return {
    command: process.execPath,
    args: [
      CLI_PATH,
      'mcp',
      ...(shop ? ['--shop', shop] : []),
      ...(tools ? ['--tools', tools] : []),
      '--data-dir',
      dataDir,
    ],
    // Blanked, so that a token inherited from the person's shell cannot take the place of the agent's.
    env: { SHIPWATCH_URL: '', SHIPWATCH_TOKEN: '' },
  };
}

/** With no --shop, the demo's shop A serves, as long as the demo shops are the only ones. */
function localShop(options: CommonOptions): string | undefined {
  const shops = (): string =>
    Object.keys(readLocalServer(environmentOf(options).dataDir)?.shops ?? {}).join();
  return options.shop ?? (shops() === 'A,B,tour' ? 'A' : undefined);
}

export function agentClient(options: CommonOptions): Client {
  const { SHIPWATCH_TIMEOUT, SHIPWATCH_TOKEN } = environmentOf(options);
  const connect = () =>
    connectionOf(SHIPWATCH_TOKEN ? options : { ...options, shop: localShop(options) }, 'agent');
  const client = createClient(connect, SHIPWATCH_TIMEOUT);
  // Naming the shop makes the API refuse a token of another one, rather than answer for the wrong shop.
  return (name, input, callOptions) => {
    const takesShop = options.shop && 'shop' in ENDPOINTS[name].input.shape;
    return client(name, takesShop ? { shop: options.shop, ...input } : input, callOptions);
  };
}

async function printSettings(name: McpClientName, options: McpOptions): Promise<void> {
  const environment = environmentOf(options);
  const { SHIPWATCH_URL: url, dataDir } = environment;
  const shop = url ? options.shop : localShop(options);
  // A missing or wrong shop is better refused here than inside the client.
  if (!url && readLocalServer(dataDir)) localConnection(dataDir, 'agent', shop);
  const tools = options.tools && parseToolGroups(options.tools).join();
  const settings = clientSettings(name, mcpLaunch(environment, shop, tools), url, tools);
  const skill = fileURLToPath((await import('../mcp/skill.js')).skillFolder());
  show(options, { ...settings, skill }, ({ content }) => content);
  say(`\nAdd this to ${settings.file}.`);
  if (url) {
    const create = `shipwatch token create --shop ${shop ?? 'ID'} --role agent --name ${name}`;
    say(
      `${TOKEN_VARIABLE} stands for an agent's token, never an approver's. An admin makes one with \`${create}\`.`,
    );
  }
  if (settings.skills_folder) say(`For the skill, copy ${skill} into ${settings.skills_folder}`);
}

export function addMcpCommands(program: Command): void {
  const mcp = localCommand(program, 'mcp', "serve MCP over stdio, with an agent's token")
    .option('--shop <id>', 'the shop, unless there is only one')
    .option(...TOOLS_FLAG)
    .action(async (options: McpOptions) => {
      const { serveOverStdio } = await import('../mcp/stdio.js');
      const endTraces = await startTraces(environmentOf(options));
      await serveOverStdio(agentClient(options), VERSION, parseToolGroups(options.tools)).finally(endTraces);
    });

  shopCommand(mcp, 'config', 'print the settings for an MCP client; they hold no token')
    .option(...TOOLS_FLAG)
    .addArgument(new Argument('<client>').choices(MCP_CLIENTS))
    .action((name: McpClientName, _own: CommonOptions, config: Command) =>
      printSettings(name, config.optsWithGlobals()),
    );

  shopCommand(program, 'smoke', 'drive the stdio MCP server as a real client; it writes nothing')
    .option('--with-api', 'also call tools that need the running server')
    .action(async (options: CommonOptions & { withApi?: boolean }) => {
      const { smokeTest } = await import('../mcp/smoke.js');
      const environment = environmentOf(options);
      // It tests the server and not a shop, so any shop will do.
      const [anyShop] = environment.SHIPWATCH_TOKEN
        ? []
        : Object.keys(readLocalServer(environment.dataDir)?.shops ?? {});
      const launch = { ...mcpLaunch(environment, options.shop ?? anyShop), env: environment.variables };
      const steps = await smokeTest(launch, options.withApi === true);
      const passed = steps.every((step) => step.ok);
      show(options, { passed, steps }, () =>
        steps.map(({ ok, step, detail }) => `${ok ? 'ok  ' : 'FAIL'}  ${step}: ${detail}`).join('\n'),
      );
      if (!passed) process.exitCode = EXIT.no;
    });
}
