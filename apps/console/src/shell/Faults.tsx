import type { Role } from '@shirabe/contracts';
import { Compass, Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Outlet, useRouteError } from 'react-router';
import { useStrings } from '../i18n/strings.ts';
import { useHasRole } from '../session/me.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/states.tsx';
import { strings } from './strings.ts';

export function NotFound(): ReactNode {
  const t = useStrings(strings);
  return (
    <Empty
      icon={Compass}
      title={t.notFound}
      action={
        <Link className="button" to="/">
          {t.home}
        </Link>
      }
    >
      {t.notFoundHint}
    </Empty>
  );
}

export function Crash(): ReactNode {
  const t = useStrings(strings);
  const error = useRouteError();
  return (
    <Empty
      icon={TriangleAlert}
      title={t.crashed}
      action={<Button onClick={() => location.reload()}>{t.reload}</Button>}
    >
      {error instanceof Error && error.message}
    </Empty>
  );
}

/** A route whose children are for a role and those above it. */
export function NeedsRole({ role }: { role: Role }): ReactNode {
  const t = useStrings(strings);
  const hasRole = useHasRole();
  return hasRole(role) ? (
    <Outlet />
  ) : (
    <Empty icon={Lock} title={t.needsRole}>
      {t.needsRoleHint}
    </Empty>
  );
}
