import type { ReactNode } from 'react';

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="facts">{children}</dl>;
}

interface FactProps {
  name: string;
  hint?: ReactNode;
  children: ReactNode;
}

export function Fact({ name, hint, children }: FactProps): ReactNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>
        {children}
        {hint && <span className="hint">{hint}</span>}
      </dd>
    </>
  );
}

export function CodeFact({ name, hint, children }: FactProps & { children: string }): ReactNode {
  return (
    <Fact name={name} hint={hint}>
      <ReadableCode label={name.toLowerCase()}>{children}</ReadableCode>
    </Fact>
  );
}

/** Characters to compare by eye or by voice. */
export function ReadableCode({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <code className="code" data-testid={label} translate="no">
      {children}
    </code>
  );
}
