// One small shop in each of four component kits, as their guides would have it written. See `kits/`.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Lifetime } from '../../src/runtime/lifetime.js';
import { npmWith } from '../support/npm.js';
import { serve } from '../verify/harness.js';

const PACKAGES = [
  'ag-grid-community@36.3.0',
  'element-plus@2.14.9',
  'vue@3.5.48',
  'antd@6.7.5',
  '@mui/material@9.6.0',
  '@mui/x-data-grid@9.19.0',
  '@emotion/react@11.14.0',
  '@emotion/styled@11.14.1',
  'react@19.3.1',
  'react-dom@19.3.1',
  'esbuild@0.27',
];
const KITS = {
  ag_grid: 'ag-grid.js',
  element_plus: 'element-plus.js',
  ant_design: 'ant-design.jsx',
  mui: 'mui.jsx',
};
const SHELL = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/app.css">
  <div id="app"></div><script type="module" src="/app.js"></script>`;
const TYPES = { '/app.js': 'text/javascript', '/app.css': 'text/css' };

export async function serveComponentApps(lifetime: Lifetime) {
  const modules = await npmWith('real-apps', PACKAGES);
  const esbuild = createRequire(modules)('esbuild');
  const products = JSON.parse(readFileSync(new URL('products.json', import.meta.url), 'utf8'));
  const urls = {};
  for (const [kit, file] of Object.entries(KITS)) {
    const { outputFiles } = await esbuild.build({
      entryPoints: [fileURLToPath(new URL(`kits/${file}`, import.meta.url))],
      nodePaths: [modules],
      outfile: '/app.js',
      format: 'esm',
      jsx: 'automatic',
      tsconfigRaw: {},
      bundle: true,
      minify: true,
      write: false,
    });
    const server = await serve(({ pathname }, _, response) => {
      if (!TYPES[pathname]) return pathname === '/api/products' ? products : SHELL;
      response.setHeader('content-type', TYPES[pathname]);
      return outputFiles.find(({ path }) => path === pathname)?.text ?? '';
    });
    lifetime.onStop(server.close);
    urls[kit] = server.origin;
  }
  return urls;
}
