import { z } from 'zod';
import { ElementState } from '../domain/page-checks/verification.js';

/** One question to the page: what matches this selector? */
export interface Probe {
  selector: string;
  withText?: string;
  /** How much of the first match's text is wanted. */
  chars: number;
}

const Found = z.object({
  shown: z.int(),
  hidden: z.int(),
  /** Of the first match that is shown. */
  text: z.string(),
  states: z.array(ElementState),
  busy: z.boolean(),
});
export type Found = z.output<typeof Found>;

export const Snapshot = z.object({
  url: z.string(),
  title: z.string(),
  parsed: z.boolean(),
  invalidSelectors: z.array(z.string()),
  found: z.record(z.string(), Found),
});
export type Snapshot = z.output<typeof Snapshot>;

/** The script that answers all probes in one turn of the page's event loop, so from one state of it. */
export function snapshotScript(probes: Record<string, Probe>): string {
  // esbuild, under tsx, wraps named functions in calls to a `__name` helper that the page lacks.
  return `((__name) => (${takeSnapshot})(${JSON.stringify(probes)}))((fn) => fn)`;
}

/** Runs in the page, so it may use nothing from outside its own body. */
function takeSnapshot(probes: Record<string, Probe>): Snapshot {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) if (element.shadowRoot) roots.push(element.shadowRoot);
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
      const { parentNode } = element;
      const parent = parentNode instanceof ShadowRoot ? parentNode.host : element.parentElement;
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

  function fieldText(element: Element): string | undefined {
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((o) => o.label).join(' ');
    if (element instanceof HTMLTextAreaElement) return element.value;
    if (element.matches('iframe, canvas, video, audio, object')) return '';
    if (!(element instanceof HTMLInputElement)) return undefined;
    return ['password', 'checkbox', 'radio', 'file'].includes(element.type) ? '' : element.value;
  }

  function childrenOf(element: Element): Iterable<Node> {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
  }

  /** Like innerText, which however counts transparent, clipped and off-screen text. */
  function textOf(start: Element, chars: number): string {
    let text = '';
    let length = 0;
    function add(piece: string): void {
      const collapsed = piece.replace(/\s+/g, ' ');
      text += collapsed;
      length += collapsed.trim().length;
    }
    function walk(element: Element): void {
      if (length >= chars || isConcealed(element)) return;
      const style = getComputedStyle(element);
      const inline = /^(inline|contents)/.test(style.display) && element.localName !== 'br';
      const gap = inline ? '' : style.display === 'table-cell' ? ' ' : '\n';
      const readable = showsOwnText(element, style);
      const field = fieldText(element);
      text += gap;
      if (field !== undefined && readable) add(field);
      for (const child of field === undefined ? childrenOf(element) : []) {
        if (child instanceof Element) walk(child);
        else if (child instanceof Text && readable) add(child.data);
      }
      text += gap;
    }
    walk(start);
    return text
      .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
      .trim()
      .normalize()
      .slice(0, chars);
  }

  function isShown(element: Element): boolean {
    if (isConcealed(element)) return false;
    const { width, height } = element.getBoundingClientRect();
    const hasBox = width > 0 && height > 0 && getComputedStyle(element).visibility === 'visible';
    return hasBox || textOf(element, 1) !== '';
  }

  function statesOf(element: Element): ElementState[] {
    const disabled = element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
    const states: ElementState[] = ['visible', disabled ? 'disabled' : 'enabled'];
    if (element.matches(':checked, [aria-checked=true]')) states.push('checked');
    else if (element.matches('[type=checkbox], [type=radio], [aria-checked=false]')) states.push('unchecked');
    return states;
  }

  function isBusy(element: Element): boolean {
    const busy = '[aria-busy=true]';
    return element.closest(busy) !== null || [...element.querySelectorAll(busy)].some(isShown);
  }

  const invalidSelectors: string[] = [];
  function select(selector: string): Element[] {
    try {
      return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    } catch {
      invalidSelectors.push(selector);
      return [];
    }
  }

  function find({ selector, withText, chars }: Probe): Found {
    const has = (text: string): boolean => text.replace(/\s+/g, ' ').includes(withText ?? '');
    const matches = select(selector);
    const shown = matches.filter((match) => isShown(match) && (!withText || has(textOf(match, Infinity))));
    const [first] = shown;
    return {
      shown: shown.length,
      hidden: matches.filter((match) => !isShown(match) && (!withText || has(match.textContent ?? '')))
        .length,
      text: first && chars > 0 ? textOf(first, chars) : '',
      states: first ? statesOf(first) : [],
      busy: first !== undefined && isBusy(first),
    };
  }

  return {
    url: location.href,
    title: document.title,
    parsed: document.readyState !== 'loading',
    found: Object.fromEntries(Object.entries(probes).map(([key, probe]) => [key, find(probe)])),
    invalidSelectors,
  };
}
