import { z } from 'zod';
import { Language, plainMarkdown } from '../common/text.js';
import { FindingCode } from '../orders/findings.js';
import type { Words } from '../words/en.js';

export const Citation = z.object({
  number: z.int(),
  source: z.string(),
  passage: z.string().nullable().describe('Null when the page showed none.'),
});
export type Citation = z.infer<typeof Citation>;

const GuidanceItem = z.object({
  code: FindingCode,
  status: z.enum(['ready', 'pending', 'missing']),
  answer: z.string().nullable().describe('Markdown. Null unless ready.'),
  citations: z.array(Citation),
  asked_at: z.string().nullable(),
  detail: z.string().nullable().describe('Why there is no answer.'),
});
export type GuidanceItem = z.infer<typeof GuidanceItem>;

export const Guidance = z.object({
  notebook_id: z.string(),
  language: Language,
  note: z.string(),
  items: z.array(GuidanceItem).describe('One for each kind of finding in the report.'),
});
export type Guidance = z.infer<typeof Guidance>;

export const GUIDANCE_WORDS = {
  en: {
    title: 'Playbook guidance',
    note: "General guidance that a language model drew from the shop's playbook. It is not evidence about any order, and no part of what is approved.",
    pending: 'The playbook has not answered yet. Read this report again in a few minutes.',
    missing: 'There is no guidance.',
    uncited: "The playbook's answer cited no source.",
    question: (finding: string): string =>
      `A paid order has not shipped in time. The finding is: ${finding}. According to the sources, what should staff do? Answer briefly, and cite the sources.`,
  },
  'zh-CN': {
    title: '操作手册指引',
    note: '以下是语言模型根据店铺操作手册给出的一般性指引，不是任何订单的证据，也不属于审批内容。',
    pending: '操作手册尚未给出回答，请几分钟后再查看本报告。',
    missing: '没有指引。',
    uncited: '操作手册的回答没有引用任何来源。',
    question: (finding: string): string =>
      `一笔已付款订单未按时发货，调查结果是：${finding}。根据来源，员工应当如何处理？请简要回答并引用来源。`,
  },
} satisfies Record<Language, object>;

function itemBlocks({ code, answer, citations, detail }: GuidanceItem, words: Words): string[] {
  const heading = `### ${words.finding[code].label}`;
  if (answer === null) return [heading, plainMarkdown(detail ?? '')];
  const sources = citations.map(({ number, source, passage }) => {
    return `- [${number}] ${plainMarkdown(source)}${passage ? `: “${plainMarkdown(passage)}”` : ''}`;
  });
  // Quoted, so that the answer's own headings cannot pass for the report's.
  return [heading, answer.replace(/^/gm, '> '), sources.join('\n')];
}

export function guidanceBlocks(guidance: Guidance | null, words: Words): string[] {
  if (!guidance || guidance.items.length === 0) return [];
  const { language, note, items } = guidance;
  return [`## ${GUIDANCE_WORDS[language].title}`, note, ...items.flatMap((item) => itemBlocks(item, words))];
}
