import type { Visibility } from './visibility.js';

interface Box {
  top: number;
  bottom: number;
  inList?: boolean;
}

/**
 * Runs in the page. Whether it has a list that draws only the rows in view. Such a list states how many rows it
 * has, or keeps a blank stretch for the others, out of view, so that its scroll bar has the right length.
 */
export function hasLongList({ elements, select, isShown }: Visibility): boolean {
  const LEAST_BLANK_PX = 200;
  const LEAST_ROWS = 8;
  const MOST_ROW_PX = 60;
  const PAINTED = 'img, svg, canvas, video, iframe, object, embed, input, textarea, select';
  const range = document.createRange();

  function statesMore(list: Element | null, total: string | null, item: string): boolean {
    if (!list || !isShown(list.closest('canvas') ?? list)) return false;
    // Rows in a canvas are painted, and so cannot be read at all.
    if (list.closest('canvas')) return true;
    return total === '-1' || Number(total) > list.querySelectorAll(item).length;
  }

  function scrolls(element: Element): boolean {
    const overflows =
      element.firstElementChild !== null &&
      element.scrollHeight > element.clientHeight + LEAST_BLANK_PX &&
      element.clientHeight > 0;
    return overflows && /auto|scroll|hidden/.test(getComputedStyle(element).overflowY);
  }

  /** What is painted within an element, and whether as part of a run of like rows. */
  function boxesIn(element: Element, inList: boolean): Box[] {
    // A low row has no room for a blank stretch, and measuring each of its texts is most of a snapshot's cost.
    const row = inList && element.textContent?.trim() ? element.getBoundingClientRect() : undefined;
    if (row && row.height > 0 && row.height <= MOST_ROW_PX)
      return [{ top: row.top, bottom: row.bottom, inList }];
    const children = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])];
    const kinds = new Set([...element.children].map(({ tagName }) => tagName));
    const isList = inList || (element.childElementCount >= LEAST_ROWS && kinds.size === 1);
    return children.flatMap((node) => {
      if (node instanceof Element && !node.matches(PAINTED) && !(node !== document.body && scrolls(node)))
        return boxesIn(node, isList);
      if (!(node instanceof Element) && !(node instanceof Text && node.data.trim())) return [];
      range.selectNode(node);
      const { top, bottom, height } = range.getBoundingClientRect();
      return height > 0 ? { top, bottom, inList: isList } : [];
    });
  }

  function hasBlankStretch(scroller: Element): boolean {
    if (scroller.scrollHeight < scroller.clientHeight + LEAST_BLANK_PX) return false;
    const isPage = scroller === document.scrollingElement;
    const viewTop = isPage ? 0 : scroller.getBoundingClientRect().top;
    const start = viewTop - scroller.scrollTop;
    const end = start + scroller.scrollHeight;
    const boxes: Box[] = [
      { top: viewTop, bottom: viewTop + scroller.clientHeight },
      { top: end, bottom: end },
      ...boxesIn(scroller, false),
    ];
    let last: Box = { top: start, bottom: start };
    for (const box of boxes.sort((a, b) => a.top - b.top)) {
      // Away from any list, a page's own layout may leave room, as a picture in the background does.
      const least = isPage && !last.inList ? 1.5 * scroller.clientHeight : LEAST_BLANK_PX;
      if (box.top - last.bottom > least) return true;
      if (box.bottom > last.bottom) last = box;
    }
    return false;
  }

  return (
    select('[aria-rowcount]').some((list) =>
      statesMore(list, list.getAttribute('aria-rowcount'), 'tr, [role=row]'),
    ) ||
    select('[aria-setsize]:first-child').some((item) =>
      statesMore(
        item.closest('[role=list], [role=listbox], [role=feed], [role=tree], ul, ol'),
        item.getAttribute('aria-setsize'),
        '[aria-setsize]',
      ),
    ) ||
    elements.some(
      (element) =>
        (element === document.scrollingElement ||
          (scrolls(element) && element.querySelectorAll('*').length > 2 && isShown(element))) &&
        hasBlankStretch(element),
    )
  );
}
