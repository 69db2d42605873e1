import type { Me } from '@shirabe/contracts';
import { useState, type ReactNode } from 'react';
import { Navigate, Outlet, replace, useLoaderData, type LoaderFunctionArgs } from 'react-router';
import { hasCode } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { useStored } from '../stored.ts';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice, Loaded } from '../ui/states.tsx';
import { MeContext } from './me.ts';
import { session } from './session.ts';
import { signInByLink } from './sign-in.ts';
import { SignIn } from './SignIn.tsx';
import { strings } from './strings.ts';

function Identified(): ReactNode {
  const me = useGet<Me>('/v1/me');
  // The user has lost their role, and may have another way in.
  if (hasCode(me.error, 'forbidden')) return <SignIn notice={<ErrorNotice error={me.error} />} />;
  return (
    <Loaded query={me}>
      {(me) => (
        <MeContext value={me}>
          <Outlet />
        </MeContext>
      )}
    </Loaded>
  );
}

/** Signing in happens in place, so the address that was asked for opens next. `failure` is of a return from the issuer. */
export function SignedIn({ failure }: { failure: Error | null }): ReactNode {
  const t = useStrings(strings);
  const current = useStored(session);
  const [atFirst] = useState(current);
  if (current?.token) return <Identified key={current.began} />;
  if (failure && current === atFirst) return <SignIn notice={<ErrorNotice error={failure} />} />;
  return <SignIn notice={current && <Notice>{t.ended}</Notice>} />;
}

/** It replaces the link in the history. A used link is no fault for someone who is still signed in. */
export async function followLink({ params }: LoaderFunctionArgs): Promise<unknown> {
  const failure = await signInByLink(params.code ?? '').catch((error: unknown) => error);
  return session.get()?.token ? replace('/') : failure;
}

export function FailedLink(): ReactNode {
  const t = useStrings(strings);
  const failure = useLoaderData<Error>();
  if (useStored(session)?.token) return <Navigate to="/" replace />;
  return (
    <SignIn
      notice={
        hasCode(failure, 'unauthorized') ? (
          <Notice tone="warn">{t.badLink}</Notice>
        ) : (
          <ErrorNotice error={failure} />
        )
      }
    />
  );
}
