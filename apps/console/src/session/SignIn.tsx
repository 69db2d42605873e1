import './sign-in.css';
import type { SignInOptions } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasCode } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { Brand } from '../shell/Brand.tsx';
import { Preferences } from '../shell/Preferences.tsx';
import { Button } from '../ui/Button.tsx';
import { Field, textIn } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useTitle } from '../ui/Page.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { leaveForIssuer, signInByKey } from './sign-in.ts';
import { strings } from './strings.ts';

/** `notice` says why the user is here, until they try something. */
export function SignIn({ notice }: { notice?: ReactNode }): ReactNode {
  const t = useStrings(strings);
  const options = useGet<SignInOptions>('/sign-in');
  const byKey = useMutation({ mutationFn: signInByKey });
  const byIssuer = useMutation({ mutationFn: leaveForIssuer });
  const hasIssuer = options.data?.oidc === true;
  useTitle(t.signIn);
  return (
    <main className="sign-in">
      <header>
        <h1>
          <Brand />
        </h1>
        <p className="muted">{t.tagline}</p>
      </header>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          byKey.mutate(textIn(new FormData(event.currentTarget), 'key'));
        }}
      >
        {byKey.isIdle && byIssuer.isIdle && notice}
        {hasIssuer && (
          <>
            <Button variant="primary" busy={byIssuer.isPending} onClick={() => byIssuer.mutate()}>
              {t.sso}
            </Button>
            <ErrorNotice error={byIssuer.error} />
            <small className="sign-in-or">{t.or}</small>
          </>
        )}
        <Field label={t.key} hint={t.keyHint}>
          <input name="key" type="password" autoComplete="current-password" placeholder="shb_…" required />
        </Field>
        {hasCode(byKey.error, 'unauthorized') ? (
          <Notice tone="bad">{t.badKey}</Notice>
        ) : (
          <ErrorNotice error={byKey.error} />
        )}
        <Button type="submit" variant={hasIssuer ? 'plain' : 'primary'} busy={byKey.isPending}>
          {t.signIn}
        </Button>
      </form>
      {!hasIssuer && (
        <small>
          {t.local} <code>shirabe console</code>
        </small>
      )}
      <Preferences />
    </main>
  );
}
