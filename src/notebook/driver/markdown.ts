import TurndownService from 'turndown';

const turndown = new TurndownService({
  headingStyle: 'atx',
  bulletListMarker: '-',
  codeBlockStyle: 'fenced',
});

// Turndown leaves `<` alone, and so would turn an answer's text into markup.
const escapeMarkdown = turndown.escape.bind(turndown);
turndown.escape = (text) => escapeMarkdown(text).replaceAll('<', '\\<');

turndown
  .addRule('citation', { filter: 'cite', replacement: (number) => `[${number}]` })
  // Without their marks, a withdrawn price would read as a valid one, and 10² as 102.
  .addRule('struck', { filter: ['del', 's'], replacement: (text) => `~~${text}~~` })
  .addRule('raised or lowered', {
    filter: ['sup', 'sub'],
    replacement: (text, { localName }) => `<${localName}>${text}</${localName}>`,
  })
  .addRule('heading', {
    filter: (node) => node.getAttribute('role') === 'heading',
    replacement: (text, node) =>
      `\n\n${'#'.repeat(Number(node.getAttribute('aria-level')) || 3)} ${text.trim()}\n\n`,
  })
  .addRule('table', { filter: 'table', replacement: (_, table) => `\n\n${tableToMarkdown(table)}\n\n` });

function rowCells(row: Element): string[] {
  return Array.from(row.children).flatMap((cell) => {
    const text = toMarkdown(cell.innerHTML)
      .replace(/\s*\n\s*/g, ' ')
      .replaceAll('|', '\\|');
    return Array.from({ length: Number(cell.getAttribute('colspan')) || 1 }, () => text);
  });
}

function tableToMarkdown(table: Element): string {
  const [head = [], ...body] = Array.from(table.querySelectorAll('tr'), rowCells);
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function toMarkdown(html: string): string {
  return turndown.turndown(html);
}
