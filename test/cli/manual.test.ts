// What the manual tells a reader to type, or to follow, must exist.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../../scripts/set-up.js';
import { BUILT_CLI } from '../../src/evaluation/acceptance/process.js';
import { readCommands } from '../upgrades/surface.js';

const inFolder = (folder: string) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => join(folder, path));
const PAGES = ['README.md', 'README.zh-CN.md', 'CHANGELOG.md', ...inFolder('docs'), ...inFolder('skills')];
const read = (page: string) => readFileSync(join(root, page), 'utf8');
const program = await readCommands();

/** The lines of shell blocks, and the code within sentences. */
function typedIn(text: string): string[] {
  const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].flatMap(([, block]) => block.split('\n'));
  return [...blocks, ...[...text.replace(/```.*?```/gs, '').matchAll(/`([^`]+)`/g)].map(([, code]) => code)];
}

function unknownWords(line: string): string[] {
  const words = line
    .replace(/"[^"]*"/g, 'TEXT')
    .replace(/\s(#|--)(\s.*|$)/, '')
    .trim()
    .split(/\s+/);
  let command = program;
  const unknown = [];
  for (const word of words) {
    const inner = command.commands.find(({ names }) => names.includes(word));
    if (inner) command = inner;
    else if (word.startsWith('--')) {
      if (word !== '--help' && !command.options.some(({ long }) => long === word)) unknown.push(word);
    } else if (
      /^[a-z]/.test(word) &&
      command.args.length === 0 &&
      words.every((each) => !each.startsWith('--'))
    )
      unknown.push(word);
    else if (command === program && /^[a-z]/.test(word)) unknown.push(word);
  }
  return unknown;
}

test('a command or a flag that does not exist is noticed', () => {
  const lines = ['import f.csv --shop A', 'improt f.csv --shop A', 'import f.csv --shopp A', 'ticket shut'];
  expect(lines.map((line) => unknownWords(line)[0])).toEqual([undefined, 'improt', '--shopp', 'shut']);
});

test.each(PAGES)('each command, flag and script in %s exists', (page) => {
  const { scripts } = JSON.parse(read('package.json'));
  const wrong = typedIn(read(page)).filter((line) => {
    const [, script] = line.match(/npm run ([\w:-]+)/) ?? [];
    const [, rest] = line.match(/^(?:[^#]* )?shipwatch (.+)/s) ?? [];
    return (script && !(script in scripts)) || (rest && unknownWords(rest).length > 0);
  });
  expect(wrong).toEqual([]);
});

const anchorsOf = (text: string) =>
  [...text.matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('each link in %s leads to a file, and to a heading in it', (page) => {
  const dead = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test("--help leads with a day's commands, names every other, and fits a screen or so", async () => {
  const { stdout } = await execa(process.execPath, [BUILT_CLI, '--help']);
  expect(stdout).toMatch(/A day's work:\n {2}serve /);
  expect(stdout.split('\n').length).toBeLessThan(40);
  expect(stdout.split(/[\s,]+/)).toEqual(
    expect.arrayContaining(program.commands.map(({ names }) => names[0])),
  );
});
