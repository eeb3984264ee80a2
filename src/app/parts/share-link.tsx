import { type ReactNode, useMemo, useRef, useState } from 'react';
import { encode } from 'uqr';
import { isLoopback } from '../../room/invitation.ts';
import { Notice } from './notice.tsx';

interface ShareLinkProps {
  label: string;
  link: string;
  crossesNetworks: boolean;
}

export function ShareLink({ label, link, crossesNetworks }: ShareLinkProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = (): void => {
    field.current?.select();
    navigator.clipboard.writeText(link).then(
      () => setCopied('Copied.'),
      () => setCopied('The link is selected: copy it with your keyboard or menu.'),
    );
  };
  return (
    <>
      <div className="share-link">
        <div className="stack">
          <label className="field">
            {label}
            <input ref={field} readOnly value={link} onFocus={({ target }) => target.select()} />
          </label>
          <div className="actions">
            <button type="button" onClick={copy}>
              Copy link
            </button>
            <span className="hint" role="status">
              {copied}
            </span>
          </div>
        </div>
        <QrCode text={link} />
      </div>
      {isLoopback(link) ? (
        <Notice tone="warning">
          <strong>This link works on this computer only.</strong> For one that others can open, put
          the server behind an https address and start it with <code>--public-url</code> and{' '}
          <code>--stun</code>, as <code>docs/server.md</code> shows.
        </Notice>
      ) : (
        !crossesNetworks && (
          <Notice tone="warning">
            This server names no STUN server, so people on different networks may be unable to
            connect. Whoever runs it can add <code>--stun</code>.
          </Notice>
        )
      )}
    </>
  );
}

function QrCode({ text }: { text: string }): ReactNode {
  const { size, path } = useMemo(() => {
    const { data, size } = encode(text, { ecc: 'M', border: 4 });
    const squares = data.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')),
    );
    return { size, path: squares.join('') };
  }, [text]);
  return (
    <svg
      className="qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="The link as a QR code"
    >
      <path d={path} />
    </svg>
  );
}
