import type { ComponentChildren, VNode } from 'preact';
import { splitQuoted } from '../../domain/common/reasons.js';
import { shortTime } from '../../domain/common/time.js';
import { useVisit } from './context.js';

interface Holds {
  children?: ComponentChildren;
}

export function Notice({ tone, children }: Holds & { tone: 'good' | 'warn' | 'bad' }): VNode {
  return (
    <p class={`notice ${tone}`} role={tone === 'good' ? 'status' : 'alert'}>
      {children}
    </p>
  );
}

/** `kind` is a status or the like, which the style sheet gives its colour. */
export function Badge({ kind = '', children }: Holds & { kind?: string }): VNode {
  return <span class={`badge ${kind}`}>{children}</span>;
}

export function Time({ at }: { at: string | null }): VNode {
  return at ? <time dateTime={at}>{shortTime(at)}</time> : <span>–</span>;
}

/** A sentence whose `names` are in backticks. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? <code>{piece}</code> : piece))}</>;
}

export const Empty = ({ children }: Holds): VNode => <p class="empty">{children}</p>;

export const Aside = ({ children }: Holds): VNode => <span class="muted small">{children}</span>;

interface CardProps extends Holds {
  title?: ComponentChildren;
  /** Stands opposite the title. */
  beside?: ComponentChildren;
  /** Without padding, for a table or a list that runs to the edges. */
  flush?: boolean;
  id?: string;
}

export function Card({ title, beside, flush, id, children }: CardProps): VNode {
  return (
    <section class={flush ? 'card flush' : 'card stack'} id={id}>
      {title && (
        <header class="row spread">
          <h2>{title}</h2>
          {beside}
        </header>
      )}
      {children}
    </section>
  );
}

/** Those with no value are left out. */
export function Facts({ facts }: { facts: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {facts.map(
        ([label, value]) =>
          value && (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

export function Figures({ figures }: { figures: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Tabs(props: {
  label: string;
  tabs: { text: string; href: string; isCurrent: boolean }[];
}): VNode {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.tabs.map(({ text, href, isCurrent }) => (
        <a href={href} aria-current={isCurrent}>
          {text}
        </a>
      ))}
    </nav>
  );
}

export interface Moment {
  at: string;
  title: ComponentChildren;
  by?: string | null;
  detail?: ComponentChildren;
  /** What someone wrote. */
  note?: string | null;
}

export function Timeline({ moments }: { moments: Moment[] }): VNode {
  return (
    <ol class="timeline">
      {moments.map(({ at, title, by, detail, note }) => (
        <li>
          <strong>{title}</strong>
          <Aside>
            <Time at={at} />
            {by && ` · ${by}`}
          </Aside>
          {detail && <span class="small">{detail}</span>}
          {note && <q class="lines">{note}</q>}
        </li>
      ))}
    </ol>
  );
}

/** A diagnosis that only its own English text can give, folded away under words in the reader's language. */
export function Technical({ lines }: { lines: string[] }): VNode | null {
  const { say } = useVisit();
  if (lines.length === 0) return null;
  return (
    <details class="technical small">
      <summary>{say.common.technical}</summary>
      <div lang="en">
        {lines.map((line) => (
          <p>
            <Prose text={line} />
          </p>
        ))}
      </div>
    </details>
  );
}

/** Why work stopped. Another service's English is folded away from a reader of Chinese. */
export function Trouble({ detail }: { detail?: string | false }): VNode | null {
  if (!detail) return null;
  const { said, quoted } = splitQuoted(detail);
  return (
    <>
      <Notice tone="bad">{said}</Notice>
      <Technical lines={quoted} />
    </>
  );
}
