import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';

export type Tone = 'blue' | 'purple' | 'green' | 'amber' | 'red' | 'grey';

export function Pill({ tone, title, children }: { tone: Tone; title?: string; children: ReactNode }) {
  return (
    <span className="pill" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

interface TitledProps {
  title: string;
  /** A button or a pill at the end of the heading. */
  action?: ReactNode;
  children?: ReactNode;
}

/** A titled part of the right-hand column. */
export function Section({ title, action, children }: TitledProps) {
  return (
    <section className="section">
      <div className="spread">
        <h3>{title}</h3>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="fact">
      <span>{label}</span>
      <span>{children}</span>
    </div>
  );
}

/** Names and what each stands for. One with no value is left out. */
export function Definitions({ className, rows }: { className: string; rows: [string, ReactNode][] }) {
  const shown = rows.filter(([, value]) => value);
  return (
    <dl className={className}>
      {shown.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The frame of a top-level page: a scrolling column of cards. */
export function Page({ title, lead, action, children }: TitledProps & { lead?: string }) {
  return (
    <div className="page glass">
      <div className="page-column">
        <div className="spread page-heading">
          <div>
            <h2>{title}</h2>
            {lead && <p className="muted">{lead}</p>}
          </div>
          {action}
        </div>
        {children}
      </div>
    </div>
  );
}

export function Card({ title, lead, action, children }: TitledProps & { lead?: string }) {
  const titleId = useId();
  return (
    <section className="card" aria-labelledby={titleId}>
      <div className="spread">
        <div>
          <h3 id={titleId}>{title}</h3>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** One line of a card: what it is on the left, its controls on the right. */
export function Row({ label, hint, children }: { label: ReactNode; hint?: ReactNode; children?: ReactNode }) {
  return (
    <div className="row">
      <div className="row-text">
        <div className="cluster">{label}</div>
        {hint && <small>{hint}</small>}
      </div>
      <div className="cluster">{children}</div>
    </div>
  );
}

interface CalloutProps {
  tone: Tone;
  icon: LucideIcon;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Something that the person should know, and what they can do about it. Also the look of a banner. */
export function Callout({ tone, icon: Icon, title, actions, children }: CalloutProps) {
  return (
    <div className="callout" data-tone={tone}>
      <Icon className="tone-text" />
      <div className="callout-text">
        <strong className="tone-text">{title}</strong>
        {children}
      </div>
      {actions && <div className="cluster">{actions}</div>}
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: Pick<CalloutProps, 'icon' | 'title' | 'children'>) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Problem({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <span className="tone-text row-problem" data-tone="red">
      {text.split('\n', 1)}
    </span>
  );
}

/** As a `ref`, it brings its element into view. */
export function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
