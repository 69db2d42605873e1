import type { ReactNode } from 'react';

interface ExternalLinkProps {
  href: string | null;
  className?: string;
  children: ReactNode;
}

/** For an address that a document or a model gave. Anything but a web or mail address is left as words. */
export function ExternalLink({ href, className, children }: ExternalLinkProps): ReactNode {
  const url = URL.parse(href ?? '');
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return <span>{children}</span>;
  return (
    <a href={url.href} title={url.href} className={className} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
