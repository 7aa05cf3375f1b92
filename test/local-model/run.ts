// `npm run eval:local`: a small open model on this machine's processor. Arguments go to `shipwatch eval`.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { setUp } from '../../scripts/set-up.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { fromCondaForge } from '../../src/runtime/embedded/installs.js';
import { freePort } from '../../src/runtime/embedded/ports.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { until } from '../chaos/processes.js';
import { pythonWith } from '../support/python.js';

const MODEL = 'granite-4.0-350m';
const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const folder = join(readEnvironment().cacheDir, 'local-model');
const ollama = join(folder, 'bin', 'ollama');

setUp();
// Ollama runs llama.cpp with the processor's vector instructions, which conda-forge's own llama.cpp leaves out.
if (!existsSync(ollama)) await fromCondaForge(folder, 'ollama=*=cpu*');
if (!existsSync(join(folder, 'model.gguf'))) {
  const python = join(await pythonWith('gguf', 'huggingface_hub'), 'python');
  await execa(python, [beside('to_gguf.py'), `ibm-granite/${MODEL}`, join(folder, 'model.gguf')], {
    stdio: 'inherit',
  });
}
copyFileSync(beside('Modelfile'), join(folder, 'Modelfile'));

const host = `127.0.0.1:${await freePort()}`;
const own = {
  cwd: folder,
  env: { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1', OLLAMA_MODELS: join(folder, 'models'), HOME: folder },
};
const server = execa(ollama, ['serve'], { ...own, stdio: 'ignore', reject: false });
try {
  await until(() => fetch(`http://${host}`).catch(() => false));
  await execa(ollama, ['create', MODEL], own);
  const flags = `--base-url http://${host}/v1 --model ${MODEL} --field temperature=0 --field max_tokens=500 --max-requests 6`;
  const { exitCode } = await execa(
    process.execPath,
    [BUILT_CLI, 'eval', ...flags.split(' '), ...process.argv.slice(2)],
    {
      env: { SHIPWATCH_EVAL_KEY: 'not-needed' },
      stdio: 'inherit',
      reject: false,
    },
  );
  process.exitCode = exitCode;
} finally {
  server.kill();
}
