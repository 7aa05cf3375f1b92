// Each function here runs in the page, so it may use nothing from outside its own body.
// biome-ignore-all lint/performance/useDomNodeTextContent: only what is shown counts, with its line breaks
import type { Find } from './page-view.js';

export interface AnswerView {
  finished: boolean;
  thinking: boolean;
  /** Null when no selector finds the answer's text. */
  content: {
    /** Without hidden parts and controls, and with each citation as `<cite>1</cite>`. */
    html: string;
    /** With the labels of any controls, and without citations. */
    text: string;
    citations: { number: number; source: string }[];
    /** The node holds the toolbar, or lies in it; or, found by a broad selector, holds more or less than the answer. */
    wrongNode: boolean;
  } | null;
  /** All that stands in the answer's place, apart from its buttons. */
  wholeText: string;
}

/** The answers to the questions that carry the reference: one, when all is well. */
export function viewAnswers(find: Find, reference: string): AnswerView[] {
  const CONTROLS = 'button, [role="button"], mat-icon';
  const parseLabel = (marker: Element): RegExpExecArray | undefined =>
    [marker, ...marker.querySelectorAll('[aria-label]')]
      .map((part) => /^(\d+)\s*[:：]\s*(.+)$/s.exec(part.getAttribute('aria-label') ?? ''))
      .find((label) => label !== null);

  const reasoning: Element[] = find.all('reasoning');
  const isList = (element?: Element | null): boolean => element?.matches('ol, ul') ?? false;

  /** A copy of what is shown, without the model's reasoning. `swap` may give something to stand in an element's place. */
  function copy(node: Node, swap: (element: Element) => Node | string | undefined): Node | string {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    const { display, visibility } = getComputedStyle(node);
    if (display === 'none' || visibility !== 'visible' || node.matches('.cdk-visually-hidden')) return '';
    const swapped = reasoning.includes(node) ? '' : swap(node);
    if (swapped !== undefined) return swapped;
    const children = [...node.childNodes].map((child) => copy(child, swap));
    // An item is numbered by its place in the list, so the elements that the page wraps it in are left out.
    if (!node.matches('ol, ul, li') && isList(node.parentElement?.closest('ol, ul, li'))) {
      const items = document.createDocumentFragment();
      items.append(...children);
      if (items.querySelector('li')) return items;
      children.splice(0, children.length, items);
    }
    // The page's own elements would come to life if cloned.
    const plain = display.startsWith('inline') || display === 'contents' ? 'span' : 'div';
    const twin = document.createElement(node.localName.includes('-') ? plain : node.localName);
    for (const name of ['href', 'start', 'role', 'aria-level', 'colspan']) {
      const value = node.getAttribute(name);
      if (value !== null) twin.setAttribute(name, value);
    }
    twin.append(...children);
    // A list within a list belongs to the item before it, and takes no number.
    for (const part of isList(twin) ? [...twin.children] : [])
      if (!part.matches('li')) part.previousElementSibling?.append(part);
    return twin;
  }

  function tagged(tag: string, content: Node | string): HTMLElement {
    const element = document.createElement(tag);
    element.append(content);
    return element;
  }

  function textWithout(root: Element, leftOut: (element: Element) => boolean): string {
    const shown = tagged(
      'div',
      copy(root, (element) => (leftOut(element) ? '' : undefined)),
    );
    for (const part of shown.querySelectorAll('div, p, li, td, br, button, button *')) part.after(' ');
    return shown.textContent.replace(/\s+/g, ' ').trim();
  }

  function readContent(node: HTMLElement, bars: Element[], wholeText: string): AnswerView['content'] {
    const markers: Element[] = find
      .all('citation', node)
      .filter((marker) => !reasoning.some((part) => part.contains(marker)));
    const html = copy(node, (element) => {
      const number = markers.includes(element) ? parseLabel(element)?.[1] : undefined;
      if (number) return tagged('cite', number);
      const formula = element.getAttribute('data-math');
      if (formula) return tagged('code', formula);
      return element.matches(CONTROLS) ? '' : undefined;
    });
    const text = textWithout(node, (element) => markers.includes(element));
    const citations = markers
      .map(parseLabel)
      .flatMap((label) => (label ? [{ number: Number(label[1]), source: label[2]?.trim() ?? '' }] : []));
    const meetsBar = bars.some((bar) => node.contains(bar) || bar.contains(node));
    const wrongNode = meetsBar || (find.matched.answer_text === 'broad' && text !== wholeText);
    return { html: tagged('div', html).innerHTML, text, citations, wrongNode };
  }

  return find
    .all('exchange')
    .filter((exchange) => find.one('question', exchange)?.textContent.includes(reference))
    .map((exchange) => {
      const answer = find.one('answer', exchange);
      if (!answer) return { finished: false, thinking: false, content: null, wholeText: '' };
      const bars: Element[] = find.all('finished', answer);
      const wholeText = textWithout(answer, (element) => element.matches(CONTROLS) || bars.includes(element));
      const node = find.one('answer_text', answer);
      return {
        finished: bars.length > 0,
        thinking: find.all('thinking', answer).length + find.all('stop').length > 0,
        content: node ? readContent(node, bars, wholeText) : null,
        wholeText,
      };
    });
}

/** The chat mounts only what is near the screen. This goes up a screen, and from the top back to the end. */
export function scrollChat(find: Find): void {
  let list = find.all('exchange')[0]?.parentElement;
  const scrolls = (element: Element): boolean =>
    element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);
  while (list && !scrolls(list)) list = list.parentElement;
  list?.scrollTo({
    top: list.scrollTop < 1 ? list.scrollHeight : list.scrollTop - list.clientHeight,
    behavior: 'instant',
  });
}

/** In the referenced answer alone: a citation's marker, or with no number a button that unfolds more of them. */
export function citationButton(
  find: Find,
  { reference, number }: { reference: string; number?: number },
): Element | undefined {
  const exchange = find
    .all('exchange')
    .find((pair) => find.one('question', pair)?.textContent.includes(reference));
  const answer = exchange && find.one('answer', exchange);
  const text = answer && find.one('answer_text', answer);
  if (!text) return undefined;
  if (number === undefined) return find.all('more_citations', text)[0];
  return find
    .all('citation', text)
    .find((marker) =>
      [marker, ...marker.querySelectorAll('[aria-label]')].some(
        (part) => Number.parseInt(part.getAttribute('aria-label') ?? '', 10) === number,
      ),
    );
}

export function viewPassage(find: Find): { source?: string; tooltip?: string; highlight: string } {
  const panel = find.one('sources_panel');
  const highlights = panel ? find.all('highlight', panel) : [];
  return {
    source: find.one('tooltip_source')?.innerText.trim(),
    tooltip: find.one('tooltip_passage')?.innerText.trim(),
    highlight: highlights.map((part) => part.innerText.trim()).join('\n'),
  };
}
