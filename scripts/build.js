// Compiles into a scratch folder and then swaps it in, so that dist/ is never half built.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { root } from './set-up.js';

const dist = join(root, 'dist');
const scratch = `${dist}-${process.pid}`;

try {
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '--outDir', scratch], { cwd: root, stdio: 'inherit' });
  cpSync(join(root, 'src'), join(scratch, 'src'), {
    recursive: true,
    filter: (path) => !/\.tsx?$/.test(path),
  });

  // The core's workflows, and each add-on's.
  const ofAddOns = readdirSync(join(scratch, 'src')).map((folder) => `./${folder}/workflows.js`);
  const parts = ['./workflows/index.js', ...ofAddOns].filter((path) =>
    existsSync(join(scratch, 'src', path)),
  );
  const workflowsPath = join(scratch, 'src', 'all-workflows.js');
  writeFileSync(workflowsPath, parts.map((path) => `export * from '${path}';\n`).join(''));

  // Bundling here saves three seconds at every start.
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    workflowInterceptorModules: [join(scratch, 'src', 'workflows', 'trace-header.js')],
    // Otherwise each workflow loads its own copy of the SDK, which costs time and memory.
    preloadModules: ['@temporalio/workflow', '@temporalio/common'],
    logger: new DefaultLogger('ERROR'),
    webpackConfigHook: (config) => ({ ...config, context: scratch }),
  });
  writeFileSync(join(scratch, 'workflows.js'), code);

  if (existsSync(dist)) renameSync(dist, `${scratch}-old`);
  renameSync(scratch, dist);
} finally {
  for (const folder of [scratch, `${scratch}-old`]) rmSync(folder, { recursive: true, force: true });
}
