import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { pathsOf, type ShopPaths } from '../paths.js';
import type { ShopInfo, Visit } from '../visit.js';

export const VisitContext = createContext<Visit | null>(null);

export function useVisit(): Visit {
  const visit = useContext(VisitContext);
  if (!visit) throw new Error('A view was rendered outside `show`.');
  return visit;
}

export function useShop(): Visit & { shop: ShopInfo; to: ShopPaths } {
  const visit = useVisit();
  if (!visit.shop) throw new Error("A shop's view was rendered on a page that has no shop.");
  return { ...visit, shop: visit.shop, to: pathsOf(visit.shop.id) };
}
