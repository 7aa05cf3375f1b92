import { type ComponentChildren, type ComponentProps, h, type VNode } from 'preact';
import { authorOf, FILTERS } from '../forms.js';
import { withOutcome } from '../outcomes.js';
import { withQuery } from '../paths.js';
import { wrongFieldsOf } from '../refusals.js';
import type { Say } from '../words/index.js';
import { useShop, useVisit, VisitContext } from './context.js';

interface FormProps extends Omit<ComponentProps<'form'>, 'action'> {
  /** One of the page's `actions`. */
  action: string;
  /** The page that takes it, if not this one. */
  page?: string;
  /** What it sends besides its fields. */
  sends?: Record<string, string | undefined>;
}

/** Only the form that was sent shows what was typed, though others on the page have fields of the same names. */
function OwnFields({ name, children }: { name: string; children: ComponentChildren }): VNode {
  const visit = useVisit();
  const own = visit.form._form === name ? visit : withOutcome(visit, {});
  return <VisitContext.Provider value={own}>{children}</VisitContext.Provider>;
}

/** Where a page has several forms of one action, the id that each sends tells them apart. */
const formName = ({ action, sends = {} }: Pick<FormProps, 'action' | 'sends'>): string =>
  [action, sends.id ?? sends.message_id ?? sends.upload ?? sends.name].filter(Boolean).join(' ');

export function Form({ action, page, sends = {}, children, ...attributes }: FormProps): VNode {
  const { here, csrfToken, call } = useVisit();
  const _form = formName({ action, sends });
  const hidden = { _csrf: csrfToken(), _by: call && authorOf(call.caller), _from: here, _form, ...sends };
  return (
    <form method="post" action={withQuery(page ?? here, { do: action })} {...attributes}>
      {Object.entries(hidden).map(
        ([name, value]) => value && <input type="hidden" name={name} value={value} />,
      )}
      <OwnFields name={_form}>{children}</OwnFields>
    </form>
  );
}

export function FilterForm({ page, children }: { page: string; children: ComponentChildren }): VNode {
  return (
    <form class="card filters" method="get" action={useShop().to.page(page)}>
      <OwnFields name={FILTERS}>{children}</OwnFields>
    </form>
  );
}

/** A form that is only a button. */
export function Action({ look, children, ...form }: FormProps & { look?: string }): VNode {
  return (
    <Form {...form}>
      <button type="submit" class={look}>
        {children}
      </button>
    </Form>
  );
}

/** An action that cannot be undone, which first unfolds to say so. */
export function Confirmed(
  props: Pick<FormProps, 'action' | 'sends' | 'page'> & {
    ask: string;
    warning: string;
    yes: string;
    children?: ComponentChildren;
  },
): VNode {
  return (
    <details class="confirm small" open={useVisit().form._form === formName(props)}>
      <summary>{props.ask}</summary>
      <p>{props.warning}</p>
      <Form class="stack" page={props.page} action={props.action} sends={props.sends}>
        {props.children}
        <div>
          <button type="submit" class="danger">
            {props.yes}
          </button>
        </div>
      </Form>
    </details>
  );
}

/**
 * Enter in a field presses the form's first button, which must not be one that decides. Outside a dialog this one
 * does nothing. A disabled one would not do: on a tick, Chromium passes over it.
 */
export const IgnoreEnter = (): VNode => (
  <button type="submit" class="offstage" formmethod="dialog" tabIndex={-1} aria-hidden="true" />
);

type FieldName = keyof Say['field'];
type Named = { name: FieldName; label?: string } | { name: string; label: string };

/** A field's label and value. After a refusal it holds what was typed, and says if that was at fault. */
function useField({ name, label }: Named, stored?: string | number | null) {
  const { say, refusal, valuesOf } = useVisit();
  const labels: Record<string, string> = say.field;
  return {
    label: label ?? labels[name],
    value: (refusal && valuesOf(name)[0]) ?? String(stored ?? ''),
    control: { name, 'aria-invalid': wrongFieldsOf(refusal).includes(name) || undefined },
  };
}

interface InputAttributes {
  type?: 'text' | 'email' | 'search' | 'password' | 'date' | 'time' | 'datetime-local' | 'number';
  value?: string | number | null;
  required?: boolean;
  autofocus?: boolean;
  autocomplete?: string;
  min?: string | number;
  step?: string;
  minLength?: number;
  maxLength?: number;
}

export function Input(props: Named & InputAttributes): ComponentChildren {
  const { label, value, control } = useField(props, props.value);
  const { label: _, ...attributes } = props;
  // A password is never sent back to the browser.
  const input = h('input', { ...attributes, ...control, value: props.type === 'password' ? '' : value });
  return h('label', { class: 'field' }, label, input);
}

export function TextArea(props: Named & { value?: string; required?: boolean; maxLength?: number }): VNode {
  const { label, value, control } = useField(props, props.value);
  return (
    <label class="field">
      {label}
      <textarea {...control} rows={3} required={props.required} maxLength={props.maxLength} value={value} />
    </label>
  );
}

export type Choices = [value: string, text: string][];

export function Select(
  props: Named & {
    choices: Choices;
    value?: string | null;
    blank?: string;
    required?: boolean;
    isLabelHidden?: boolean;
  },
): VNode {
  const { label, value, control } = useField(props, props.value);
  const choices: Choices = props.blank === undefined ? props.choices : [['', props.blank], ...props.choices];
  return (
    <label class="field">
      {!props.isLabelHidden && label}
      <select {...control} aria-label={label} required={props.required}>
        {choices.map(([each, text]) => (
          <option value={each} selected={each === value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Check(props: {
  name: string;
  value?: string;
  checked?: boolean;
  children: ComponentChildren;
}): VNode {
  const { name, value = 'yes' } = props;
  const { refusal, valuesOf } = useVisit();
  return (
    <label class="check">
      <input
        type="checkbox"
        name={name}
        value={value}
        checked={refusal ? valuesOf(name).includes(value) : props.checked}
      />
      <span>{props.children}</span>
    </label>
  );
}

export function Checks(props: {
  name: string;
  legend: string;
  choices: Choices;
  checked: readonly string[];
}): VNode {
  return (
    <fieldset class="row">
      <legend>{props.legend}</legend>
      {props.choices.map(([value, text]) => (
        <Check name={props.name} value={value} checked={props.checked.includes(value)}>
          {text}
        </Check>
      ))}
    </fieldset>
  );
}
