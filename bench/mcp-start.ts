import { connectMcp } from '../src/mcp/connect.js';
import { builtFile, CLI_PATH } from '../src/runtime/package.js';
import { type Figure, medians, timed } from './measure.js';

/** From the start of the process until a client has its answer to `initialize`. */
export async function mcpStart(): Promise<Figure[]> {
  const side = (args: string[]) => async () => {
    const connecting = connectMcp({ command: process.execPath, args });
    return timed(() => connecting).finally(async () => (await connecting).close());
  };
  const [ours, whole, bare] = await medians(
    15,
    [[CLI_PATH, 'mcp'], [builtFile('src/cli/main.js'), 'mcp'], ['test/mcp/wrapped-server.js']].map(side),
    1,
  );
  return [
    {
      work: 'the start of `shipwatch mcp`',
      beside: "three tools on the SDK's server",
      ours,
      theirs: bare,
      unit: 'ms',
    },
    { work: 'the same', beside: 'with every command loaded', ours, theirs: whole, unit: 'ms' },
  ];
}
