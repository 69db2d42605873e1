import type { RouteObject } from 'react-router';
import { adminRoutes } from './admin/routes.tsx';
import { agentRoutes } from './agents/routes.tsx';
import { ThreadView } from './ask/ThreadView.tsx';
import { Welcome } from './ask/Welcome.tsx';
import { FailedLink, followLink, SignedIn } from './session/SignedIn.tsx';
import { CollectionsView } from './collections/CollectionsView.tsx';
import { CollectionView } from './collections/CollectionView.tsx';
import { Crash, NeedsRole, NotFound } from './shell/Faults.tsx';
import { Shell } from './shell/Shell.tsx';
import { Loading } from './ui/states.tsx';

const views: RouteObject[] = [
  { index: true, Component: Welcome },
  { path: 'threads/:id', Component: ThreadView },
  { path: 'runs/:id', lazy: { Component: async () => (await import('./inspect/RunPage.tsx')).RunPage } },
  { path: 'collections', Component: CollectionsView },
  { path: 'collections/:name', Component: CollectionView },
  ...agentRoutes,
  { element: <NeedsRole role="admin" />, children: adminRoutes },
  { path: '*', Component: NotFound },
];

export function routesWith(signInFailure: Error | null): RouteObject[] {
  return [
    {
      ErrorBoundary: Crash,
      HydrateFallback: Loading,
      children: [
        { path: 'sign-in/:code', loader: followLink, Component: FailedLink },
        {
          element: <SignedIn failure={signInFailure} />,
          children: [{ Component: Shell, children: [{ ErrorBoundary: Crash, children: views }] }],
        },
      ],
    },
  ];
}
