import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from 'react';
import { Icon } from './icons.tsx';

interface PageProps {
  title: string;
  lead?: ReactNode;
  /** Changes when the page becomes a new screen under the same title. */
  phase?: string;
  wide?: boolean;
  children?: ReactNode;
}

export function Page({ title, lead, phase, wide, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // A new screen is announced, and the keyboard starts from its top.
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new phase is a new screen
  useEffect(() => {
    document.title = `${title} · Keymoot`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title, phase]);
  return (
    <div className={wide ? 'page wide' : 'page'}>
      <div className="page-head">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {lead && <p className="lead">{lead}</p>}
      </div>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  /** Its place among the page's steps. */
  step?: number;
  done?: boolean;
  children: ReactNode;
}

export function Card({ title, step, done, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <h2>
        {step && <Step number={step} done={done} />}
        <span id={id}>{title}</span>
      </h2>
      {children}
    </section>
  );
}

export function Step({ number, done }: { number: number; done?: boolean }): ReactNode {
  return (
    <span className={done ? 'step done' : 'step'} aria-hidden="true">
      {done ? <Icon name="check" /> : number}
    </span>
  );
}

/** A part of a card that is folded away until asked for. */
export function Folded({ title, children, ...rest }: ComponentProps<'details'>): ReactNode {
  return (
    <details {...rest}>
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
