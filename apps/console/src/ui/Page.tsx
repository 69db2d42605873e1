import { ArrowLeft } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'react-router';

/** Names the tab. Give it no question or document text: browsers keep titles in their history. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Shirabe`;
  }, [title]);
}

interface PageProps {
  title: string;
  description?: ReactNode;
  back?: { to: string; label: string };
  actions?: ReactNode;
  /** For reading, or one form. */
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, description, back, actions, narrow, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className={narrow ? 'page narrow' : 'page'}>
      <header className="page-header">
        <div>
          {back && (
            <Link className="page-back" to={back.to}>
              <ArrowLeft />
              {back.label}
            </Link>
          )}
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
