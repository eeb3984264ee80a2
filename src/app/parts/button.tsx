import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  kind?: 'primary' | 'small';
}

/** It submits no form, unless its `type` says so. */
export function Button({ kind, ...rest }: ButtonProps): ReactNode {
  return <button type="button" className={kind} {...rest} />;
}

/** A button on a row of its own. */
export function Action(props: ButtonProps): ReactNode {
  return (
    <div className="actions">
      <Button {...props} />
    </div>
  );
}
