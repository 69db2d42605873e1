import type { Me } from '@shirabe/contracts';
import { useState, type ReactNode } from 'react';
import { Outlet } from 'react-router';
import { useGet } from '../api/queries.ts';
import { useStored } from '../stored.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Loaded } from '../ui/states.tsx';
import { MeContext } from './me.ts';
import { session } from './session.ts';

function SignIn(): ReactNode {
  const [token, setToken] = useState('');
  return (
    <form className="page stack" action={() => session.set({ token })}>
      <Field label="Key">
        <input type="password" value={token} onChange={(event) => setToken(event.target.value)} />
      </Field>
      <Button type="submit">Sign in</Button>
    </form>
  );
}

function Identified(): ReactNode {
  const me = useGet<Me>('/v1/me');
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

export function SignedIn(): ReactNode {
  const token = useStored(session)?.token;
  return token ? <Identified key={token} /> : <SignIn />;
}
