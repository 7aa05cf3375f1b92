import type { Visibility } from './visibility.js';

/** Why a person would not see something that the page draws. */
export type Obstacle = 'covered' | 'same_colour';

export interface Cover {
  /** What is in the way of any of an element's text, as for a value that must be read whole. */
  overAny(element: Element): Obstacle | undefined;
  /** What is in the way of all of it, as for a part of the page that need only be there. */
  overAll(element: Element): Obstacle | undefined;
  /** Leaves the page as it was found. */
  finish(): void;
}

type Colour = [red: number, green: number, blue: number, alpha: number];

/** Runs in the page. Asks the browser what lies over and under a text, after scrolling to it as a person would. */
export function createCover({ roots, drawnParent, textsIn }: Visibility): Cover {
  /** A row's highlight is fainter than this, and a dialog's backdrop or a loading mask is not. */
  const VEIL_ALPHA = 0.3;
  /** As WCAG measures it: 1 is the same colour, and pale grey on white is about 1.5. */
  const LEAST_CONTRAST = 1.1;
  const MOST_TEXTS = 30;
  const PICTURE = 'img, video, canvas, iframe, object, embed, svg *';

  // A hit test passes through whatever lets clicks through, though the eye does not.
  const solid = new CSSStyleSheet();
  solid.replaceSync('*, ::before, ::after { pointer-events: auto !important }');
  let isSolid = false;
  const scrolled = new Map<Element, ScrollToOptions>();

  function withAncestors(element: Element): Element[] {
    const parent = drawnParent(element);
    return [element, ...(parent ? withAncestors(parent) : [])];
  }

  /** Beside a text, an element is not fainter for what fades them both. */
  const effectiveOpacity = (element: Element, shared: Element[] = []): number =>
    withAncestors(element)
      .filter((each) => !shared.includes(each))
      .reduce((opacity, each) => opacity * Number(getComputedStyle(each).opacity), 1);

  /** Painting it is the one way to read a colour of any notation. */
  function parseColour(css: string): Colour {
    const numbers = css.startsWith('rgb') ? css.match(/[\d.]+/g)?.map(Number) : undefined;
    const canvas = numbers ? null : new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    if (canvas) Object.assign(canvas, { fillStyle: css }).fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 1] = numbers ?? canvas?.getImageData(0, 0, 1, 1).data ?? [];
    return [red, green, blue, canvas ? alpha / 255 : alpha];
  }

  function paint([red, green, blue, own]: Colour, opacity: number, under: Colour): Colour {
    const mix = (top: number, bottom: number): number => bottom + (top - bottom) * own * opacity;
    return [mix(red, under[0]), mix(green, under[1]), mix(blue, under[2]), 1];
  }

  function luminance([red, green, blue]: Colour): number {
    const linear = (channel: number): number => (channel / 255) ** 2.2;
    return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  }

  /** The top one first. */
  function stackAt(x: number, y: number, root: Document | ShadowRoot = document): Element[] {
    return root
      .elementsFromPoint(x, y)
      .filter((element) => element.getRootNode() === root)
      .flatMap((element) => [...(element.shadowRoot ? stackAt(x, y, element.shadowRoot) : []), element]);
  }

  /** A hit on a pseudo-element is reported as one on its element. */
  function pseudoOverlays(element: Element, { width, height }: DOMRect): CSSStyleDeclaration[] {
    return ['::before', '::after']
      .map((pseudo) => getComputedStyle(element, pseudo))
      .filter((style) => style.content !== 'none' && style.position !== 'static')
      .filter(
        (style) =>
          Number.parseFloat(style.width) >= width / 2 && Number.parseFloat(style.height) >= height / 2,
      );
  }

  function letsClicksThrough(element: Element): boolean {
    solid.disabled = true;
    const { pointerEvents } = getComputedStyle(element);
    solid.disabled = false;
    return pointerEvents === 'none';
  }

  function veils(element: Element, holder: Element, box: DOMRect): boolean {
    const opacity = effectiveOpacity(element, withAncestors(holder));
    if (opacity < VEIL_ALPHA) return false;
    const isVeil = (style: CSSStyleDeclaration, alpha: number): boolean =>
      parseColour(style.backgroundColor)[3] * alpha >= VEIL_ALPHA || style.backdropFilter.includes('blur');
    if (pseudoOverlays(element, box).some((style) => isVeil(style, opacity * Number(style.opacity))))
      return true;
    if (withAncestors(holder).includes(element)) return false;
    const style = getComputedStyle(element);
    // A picture that lets clicks through is a watermark.
    const isPicture =
      (element.matches(PICTURE) || style.backgroundImage !== 'none') && !letsClicksThrough(element);
    return isPicture || isVeil(style, opacity) || element.matches('[role=progressbar], [aria-busy=true]');
  }

  /** Over a picture there is no one colour to compare with, and the text is taken to be legible. */
  function blendsIn(holder: Element, under: Element[], box: DOMRect): boolean {
    const own = getComputedStyle(holder);
    const isOutlined = own.textShadow !== 'none' || own.webkitTextStrokeWidth !== '0px';
    if (isOutlined || holder instanceof SVGElement) return false;
    const { documentElement: root, body } = document;
    let ground: Colour | undefined =
      getComputedStyle(root).colorScheme === 'dark' ? [18, 18, 18, 1] : [255, 255, 255, 1];
    for (const element of new Set([root, body ?? root, ...under.toReversed()])) {
      const style = getComputedStyle(element);
      const [colour, opacity] = [parseColour(style.backgroundColor), effectiveOpacity(element)];
      if (
        element.matches(PICTURE) ||
        style.backgroundImage !== 'none' ||
        pseudoOverlays(element, box).length > 0
      )
        ground = undefined;
      else if (ground || colour[3] * opacity === 1) ground = paint(colour, opacity, ground ?? colour);
    }
    if (!ground) return false;
    const ink = paint(parseColour(own.webkitTextFillColor), effectiveOpacity(holder), ground);
    const ratio = luminance(ink) / luminance(ground);
    const isOtherHue = ground.some((channel, index) => Math.abs(channel - (ink[index] ?? 0)) > 40);
    return Math.max(ratio, 1 / ratio) < LEAST_CONTRAST && !isOtherHue;
  }

  /** Only what a person can scroll: the page, and boxes with a scroll bar. */
  function scrollTo(holder: Element, measure: () => DOMRect): void {
    for (const element of withAncestors(holder)) {
      const isPage = element === document.scrollingElement;
      if (!isPage && !/auto|scroll/.test(getComputedStyle(element).overflow)) continue;
      const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : element.getBoundingClientRect();
      const { x, y, width, height } = measure();
      if (!scrolled.has(element)) scrolled.set(element, { left: element.scrollLeft, top: element.scrollTop });
      element.scrollBy({
        left: x + Math.min(width, view.width) / 2 - (view.x + view.width / 2),
        top: y + Math.min(height, view.height) / 2 - (view.y + view.height / 2),
        behavior: 'instant',
      });
    }
  }

  function over(node: Text | Element): Obstacle | undefined {
    if (!isSolid) for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, solid];
    isSolid = true;
    const start = node instanceof Text ? (node.assignedSlot ?? drawnParent(node)) : node;
    // A styled checkbox, or an option of a closed list, is drawn by what holds it.
    const holder = (start ? withAncestors(start) : []).find((each) => {
      const { width, height } = each.getBoundingClientRect();
      return node instanceof Text
        ? getComputedStyle(each).display !== 'contents'
        : width > 1 && height > 1 && effectiveOpacity(each) > 0;
    });
    if (!holder) return 'covered';
    if (withAncestors(holder).some((each) => /blur\(([2-9]|\d\d)/.test(getComputedStyle(each).filter)))
      return 'covered';
    const range = document.createRange();
    range.selectNode(node);
    const measure = (): DOMRect =>
      (node instanceof Text && [...range.getClientRects()].find(({ width }) => width > 0)) ||
      holder.getBoundingClientRect();

    function fromHere(holder: Element): Obstacle | undefined {
      const box = measure();
      const y = box.y + Math.min(box.height, innerHeight) / 2;
      const inset = Math.min(4, box.width / 2);
      const xs =
        node instanceof Text
          ? [inset, box.width / 2, box.width - inset]
          : [Math.min(box.width, innerWidth) / 2];
      // A long text may end in an ellipsis, so a point that misses it is no obstacle.
      const stacks = xs.map((x) => stackAt(box.x + x, y)).filter((stack) => stack.includes(holder));
      const [first] = stacks;
      const isOver = (element: Element): boolean =>
        (node instanceof Text || !holder.contains(element)) && veils(element, holder, box);
      if (!first || stacks.some((stack) => stack.slice(0, stack.indexOf(holder)).some(isOver)))
        return 'covered';
      const hasInk =
        node instanceof Text || node.matches('textarea, select, input:not([type=checkbox], [type=radio])');
      return hasInk && blendsIn(holder, first.slice(first.indexOf(holder)), box) ? 'same_colour' : undefined;
    }

    if (!fromHere(holder)) return undefined;
    scrollTo(holder, measure);
    return fromHere(holder);
  }

  function textPieces(element: Element): (Text | Element)[] {
    const texts = textsIn(element, MOST_TEXTS);
    return texts.length > 0 ? texts : [element];
  }

  function overAny(element: Element): Obstacle | undefined {
    for (const piece of textPieces(element)) {
      const obstacle = over(piece);
      if (obstacle) return obstacle;
    }
    return undefined;
  }

  function overAll(element: Element): Obstacle | undefined {
    // That a dialog within it can be read says nothing of the rest.
    const isInDialog = (piece: Node): boolean => {
      const dialog = piece.parentElement?.closest(
        'dialog, [role=dialog], [role=alertdialog], [role=progressbar]',
      );
      return Boolean(dialog && dialog !== element && element.contains(dialog));
    };
    let obstacle: Obstacle | undefined;
    for (const piece of textPieces(element).filter((each) => !isInDialog(each))) {
      obstacle = over(piece);
      if (!obstacle) break;
    }
    return obstacle;
  }

  function finish(): void {
    for (const root of isSolid ? roots : [])
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== solid);
    if (scrolled.size === 0) return;
    for (const [element, place] of scrolled) element.scrollTo({ ...place, behavior: 'instant' });
    // The page would answer these events with timers and requests, and so never come to rest.
    const mute = (event: Event): void => event.stopImmediatePropagation();
    addEventListener('scroll', mute, true);
    requestAnimationFrame(() => removeEventListener('scroll', mute, true));
  }

  return { overAny, overAll, finish };
}
