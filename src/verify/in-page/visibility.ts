/** What a person would see of one document. */
export interface Visibility {
  roots: (Document | ShadowRoot)[];
  /** Every element, those in shadow trees too. */
  elements: Element[];
  select(selector: string): Element[];
  /** The frames that take up room on the page. */
  frames: Element[];
  isShown(element: Element): boolean;
  /** Like innerText, which however counts transparent, clipped and off-screen text. */
  visibleText(element: Element, chars?: number): string;
  /** Its text as written and as CSS capitalises it, with U+200B where only a margin parts two words. */
  readSpellings(element: Element, chars?: number, struck?: Struck): string[];
  /** The first texts and fields that it shows, but for those that are struck through. */
  textsIn(element: Element, most: number): (Text | Element)[];
  /** As the page is drawn: through slots and shadow trees. */
  drawnParent(node: Element | Text): Element | null;
  drawnChildren(element: Element): Iterable<Node>;
}

/** Text that is struck through still names a row, but is no value. A reader is told of it by ~~marks~~. */
type Struck = 'kept' | 'dropped' | 'marked';

/** Runs in the page. `frameTexts` holds the text of each of `frames`, once those have been read. */
export function createVisibility(frameTexts: string[]): Visibility {
  const roots: (Document | ShadowRoot)[] = [document];
  const elements: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      elements.push(element);
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }
  const select = (selector: string): Element[] =>
    roots.flatMap((root) => [...root.querySelectorAll(selector)]);

  function drawnParent(node: Element | Text): Element | null {
    const { parentNode } = node;
    return node.assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : node.parentElement);
  }

  const strikes = new Map<Element, boolean>();
  function isStruck(element: Element): boolean {
    let struck = strikes.get(element);
    if (struck === undefined) {
      const { textDecorationLine, display } = getComputedStyle(element);
      // The line runs on through all within an element, but for boxes such as an inline block.
      const parent = display.startsWith('inline-') ? null : drawnParent(element);
      struck = textDecorationLine.includes('line-through') || (parent !== null && isStruck(parent));
      strikes.set(element, struck);
    }
    return struck;
  }

  /** The ways to hide an element and all within it. */
  function conceals(element: Element, style: CSSStyleDeclaration): boolean {
    if (style.display === 'contents') return false;
    if (!element.checkVisibility() || style.opacity === '0') return true;
    const lifted = style.position === 'absolute' || style.position === 'fixed';
    const clips =
      element !== document.body && element !== document.documentElement && style.overflow !== 'visible';
    if (!lifted && !clips) return false;
    const box = element.getBoundingClientRect();
    if (clips && (box.width <= 1 || box.height <= 1)) return true;
    const offPage = box.right + scrollX < -100 || box.bottom + scrollY < -1000;
    return lifted && (offPage || style.clip === 'rect(0px, 0px, 0px, 0px)');
  }

  const concealment = new Map<Element, boolean>();
  function isConcealed(element: Element): boolean {
    let concealed = concealment.get(element);
    if (concealed === undefined) {
      const parent = drawnParent(element);
      concealed = (parent !== null && isConcealed(parent)) || conceals(element, getComputedStyle(element));
      concealment.set(element, concealed);
    }
    return concealed;
  }

  function showsOwnText(element: Element, style: CSSStyleDeclaration): boolean {
    if (element instanceof HTMLDetailsElement && !element.open) return false;
    const transparent = /^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== 'text';
    const unreadable = transparent || style.fontSize === '0px' || Number.parseFloat(style.textIndent) < -999;
    return style.visibility === 'visible' && style.contentVisibility !== 'hidden' && !unreadable;
  }

  /** A search box holds what was asked for, whether or not it was found. */
  function echoesSearch(field: Element, value: string): boolean {
    const search = '[type=search], [role=searchbox], [role=search] *, search *, [name=q], [name*=search i]';
    const asked = new URLSearchParams(`${location.search}&${location.hash.split('?')[1] ?? ''}`);
    const typed = value.trim().toLowerCase();
    return (
      field.matches(search) ||
      [...asked.values()].some((term) => term.trim().toLowerCase() === typed) ||
      location.pathname.toLowerCase().split('/').includes(encodeURIComponent(typed).toLowerCase())
    );
  }

  function fieldText(element: Element, isMeant: boolean): string | undefined {
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((o) => o.label).join(' ');
    if (element.matches('iframe, frame, canvas, video, audio, object'))
      return frameTexts[frames.indexOf(element)] ?? '';
    if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
    if (['password', 'checkbox', 'radio', 'file'].includes(element.type)) return '';
    return isMeant || !echoesSearch(element, element.value) ? element.value : '';
  }

  function drawnChildren(element: Element): Iterable<Node> {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
  }

  function gapAround(element: Element, style: CSSStyleDeclaration): string {
    if (style.display === 'table-cell') return ' ';
    if (!/^(inline|contents)/.test(style.display) || element.localName === 'br') return '\n';
    const spacing = [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight];
    const spaced = style.display.startsWith('inline-') || spacing.some((size) => Number.parseFloat(size) > 0);
    // A search highlights the part of a word that matched.
    return spaced && element.localName !== 'mark' ? '\u200b' : '';
  }

  function transformed(text: string, { textTransform }: CSSStyleDeclaration): string {
    if (textTransform === 'uppercase') return text.toUpperCase();
    if (textTransform === 'lowercase') return text.toLowerCase();
    return textTransform === 'capitalize'
      ? text.replace(/(?<!\S)\p{L}/gu, (first) => first.toUpperCase())
      : text;
  }

  function readSpellings(start: Element, chars = Infinity, struck: Struck = 'kept'): string[] {
    if (start instanceof HTMLOptionElement) return [start.label];
    let written = '';
    let drawn = '';
    let length = 0;
    function add(piece: string, style?: CSSStyleDeclaration): void {
      const collapsed = style ? piece.replace(/\s+/g, ' ') : piece;
      written += collapsed;
      drawn += style ? transformed(collapsed, style) : collapsed;
      if (style) length += collapsed.trim().length;
    }
    function walk(element: Element): void {
      if (length >= chars || isConcealed(element)) return;
      const style = getComputedStyle(element);
      const gap = gapAround(element, style);
      const readable = showsOwnText(element, style);
      const field = fieldText(element, element === start);
      add(gap);
      if (field !== undefined && readable) add(field, style);
      for (const child of field === undefined ? drawnChildren(element) : []) {
        if (child instanceof Element) walk(child);
        else if (!(child instanceof Text && readable)) continue;
        else if (struck === 'kept' || !child.data.trim() || !isStruck(element)) add(child.data, style);
        else add(struck === 'marked' ? `~~${child.data}~~` : ' ', style);
      }
      add(gap);
    }
    walk(start);
    const oneSpace = (space: string): string =>
      space.includes('\n') ? '\n' : /\s/.test(space) ? ' ' : '\u200b';
    return [...new Set([written, drawn])].map((text) =>
      text
        .replace(/[\s\u200b]+/g, oneSpace)
        .replace(/^[\s\u200b]|[\s\u200b]$/g, '')
        .normalize(),
    );
  }

  function visibleText(element: Element, chars = Infinity): string {
    return (readSpellings(element, chars)[0] ?? '').replaceAll('\u200b', '').slice(0, chars);
  }

  function textsIn(element: Element, most: number): (Text | Element)[] {
    if (isConcealed(element)) return [];
    const readable = showsOwnText(element, getComputedStyle(element));
    const field = fieldText(element, true);
    if (field !== undefined) return field && readable ? [element] : [];
    const texts: (Text | Element)[] = [];
    for (const child of drawnChildren(element)) {
      if (texts.length >= most) break;
      if (child instanceof Element) texts.push(...textsIn(child, most - texts.length));
      else if (child instanceof Text && readable && /[^\s\u200b]/.test(child.data) && !isStruck(element))
        texts.push(child);
    }
    return texts;
  }

  function hasBox(element: Element, least: number): boolean {
    const { width, height } = element.getBoundingClientRect();
    return width > least && height > least && getComputedStyle(element).visibility === 'visible';
  }

  function isShown(element: Element): boolean {
    // A closed drop-down draws none of its options, though a person can read them.
    const list = element instanceof HTMLOptionElement && !element.hidden && element.closest('select');
    if (list) return isShown(list);
    // A styled checkbox or switch keeps its input transparent or tiny, inside what is drawn for it.
    const isBox = element.matches('input:is([type=checkbox], [type=radio])');
    if (isBox && element.parentElement && element.checkVisibility({ visibilityProperty: true }))
      return isShown(element.parentElement);
    return !isConcealed(element) && (hasBox(element, 0) || visibleText(element, 1) !== '');
  }

  const frames = select('iframe, frame, object, embed').filter(
    (frame) => !isConcealed(frame) && hasBox(frame, 1) && !frame.matches('[type^="image/"]'),
  );
  return {
    roots,
    elements,
    select,
    frames,
    isShown,
    visibleText,
    readSpellings,
    textsIn,
    drawnParent,
    drawnChildren,
  };
}
