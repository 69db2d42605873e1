import type { RouteObject } from 'react-router';
import { ThreadView } from './ask/ThreadView.tsx';
import { Welcome } from './ask/Welcome.tsx';
import { SignedIn } from './session/SignedIn.tsx';
import { Crash, NotFound } from './shell/Faults.tsx';
import { Shell } from './shell/Shell.tsx';

const views: RouteObject[] = [
  { index: true, Component: Welcome },
  { path: 'threads/:id', Component: ThreadView },
  { path: '*', Component: NotFound },
];

export const routes: RouteObject[] = [
  {
    ErrorBoundary: Crash,
    children: [
      {
        Component: SignedIn,
        children: [{ Component: Shell, children: [{ ErrorBoundary: Crash, children: views }] }],
      },
    ],
  },
];
