import type { RouteObject } from 'react-router';
import { SignedIn } from './session/SignedIn.tsx';
import { Crash, NotFound } from './shell/Faults.tsx';
import { Shell } from './shell/Shell.tsx';

const views: RouteObject[] = [{ path: '*', Component: NotFound }];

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
