import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { Layers } from '../../browser/layered-locator.js';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { describeIssues } from '../../domain/common/text.js';

const ElementName = z.enum([
  ...['loading', 'banner', 'notebook_tile', 'more_notebooks', 'grid_view'],
  ...['title', 'sources_panel', 'source', 'source_title', 'source_failed', 'source_count'],
  ...['add_source', 'dialog', 'any_dialog'],
  ...['choose_url', 'choose_text', 'choose_file', 'url_box', 'text_box', 'insert'],
  ...['question_box', 'send', 'stop'],
  ...['exchange', 'question', 'answer', 'answer_text', 'reasoning', 'thinking', 'finished'],
  ...['citation', 'more_citations', 'tooltip_source', 'tooltip_passage', 'highlight'],
] as const);
export type ElementName = z.infer<typeof ElementName>;

const Words = z.array(z.string().min(1));

const PositionName = z.enum([
  ...['notebooks', 'notebook', 'notebook_id', 'notebook_title', 'notebook_sources'],
  ...['added_source', 'source_id', 'source_title', 'source_state'],
  ...['question', 'frame_text', 'frame_kind', 'frame_is_final', 'frame_citations'],
  ...['turns', 'turn_role', 'turn_question', 'turn_answer'],
  ...['citation_source_id', 'citation_passage'],
] as const);

const CodeName = z.enum([
  ...['answer', 'reasoning', 'asked', 'answered', 'source_ready', 'source_processing', 'source_failed'],
  ...['too_long', 'quota', 'no_access', 'signed_out', 'unavailable'],
] as const);

const Selectors = z.strictObject({
  hosts: z.record(z.enum(['app', 'sign_in']), Words),
  calls: z.record(z.enum(['list', 'notebook', 'add', 'answer', 'history']), Words),
  positions: z.record(PositionName, z.array(z.int().min(0))),
  codes: z.record(CodeName, z.array(z.int())),
  elements: z.record(ElementName, Layers),
  labels: z.record(z.enum(['controls', 'features']), Words),
  phrases: z.record(
    z.enum(['progress', 'quota', 'could_not_answer', 'no_access', 'no_sources', 'no_notebooks']),
    Words.transform((patterns) => patterns.map((pattern) => new RegExp(pattern, 'iu'))),
  ),
});
export type Selectors = z.output<typeof Selectors>;

const Sections = z.record(z.string(), z.record(z.string(), z.unknown()));

function readSections(file: string | URL): z.infer<typeof Sections> {
  return Sections.parse(parse(readFileSync(file, 'utf8')) ?? {});
}

/** The built-in selectors. Each entry of the user's file replaces the one of the same name. */
export function loadSelectors(overridesFile?: string): Selectors {
  const sections = readSections(new URL('./selectors.yaml', import.meta.url));
  try {
    for (const [name, entries] of Object.entries(overridesFile ? readSections(overridesFile) : {})) {
      sections[name] = { ...sections[name], ...entries };
    }
    return Selectors.parse(sections);
  } catch (error) {
    const why = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `Cannot use the selectors in ${overridesFile}: ${why}. Correct that file.`,
    );
  }
}

export function saysAny(patterns: RegExp[], text: string): boolean {
  const line = text.replace(/\s+/g, ' ').trim();
  return patterns.some((pattern) => pattern.test(line));
}
