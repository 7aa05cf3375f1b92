#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A checkout installs and builds itself when it needs to. An installed package is already built.
const setUp = new URL('../scripts/set-up.js', import.meta.url);
if (existsSync(setUp)) (await import(setUp)).setUp();

await import('../dist/src/main.js');
