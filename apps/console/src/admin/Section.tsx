import type { ReactNode } from 'react';

interface SectionProps {
  title: string;
  about?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, actions, children }: SectionProps): ReactNode {
  return (
    <section className="stack">
      <div className="row between">
        <div className="section-words">
          <h2>{title}</h2>
          {about && <small>{about}</small>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
