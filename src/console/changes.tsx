import type { VNode } from 'preact';
import { ShipwatchError } from '../domain/common/errors.js';
import { useVisit } from './parts/context.js';
import type { Visit } from './visit.js';
// A form that edits a record says what each field held when it was drawn, so that it saves only what its sender changed.

/** Each field's values, as a form would send them. */
export type Stored = Record<string, string[]>;

const printOf = (values: string[]): string =>
  JSON.stringify(values.map((value) => value.replaceAll('\r\n', '\n').trim()).filter(Boolean));

/** After a refusal for a colleague's change, sending the form again replaces that change, and no other. */
export function DrawnWith({ stored }: { stored: Stored }): VNode {
  const { form, refusal } = useVisit();
  const drawn = (name: string): string | undefined =>
    refusal?.overtaken?.[name] ? printOf(refusal.overtaken[name]) : form[`was ${name}`];
  return (
    <>
      {Object.entries(stored).map(([name, values]) => (
        <input type="hidden" name={`was ${name}`} value={drawn(name) ?? printOf(values)} />
      ))}
    </>
  );
}

/** The fields that the sender changed. It is refused if someone else has changed one of them to something else. */
export function changedFields({ form, valuesOf }: Visit, stored: Stored): string[] {
  const typed = (name: string): string => printOf(valuesOf(name));
  const changed = Object.entries(stored).filter(([name]) => typed(name) !== form[`was ${name}`]);
  const overtaken = changed.filter(
    ([name, values]) => ![typed(name), form[`was ${name}`] ?? printOf(values)].includes(printOf(values)),
  );
  if (overtaken.length === 0) return changed.map(([name]) => name);
  throw new ShipwatchError('REQUEST_CONFLICT', 'Someone has changed these fields meanwhile.', {
    fields: overtaken.map(([name]) => name),
    overtaken: Object.fromEntries(overtaken),
  });
}
