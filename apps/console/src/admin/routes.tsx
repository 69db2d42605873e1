import type { RouteObject } from 'react-router';
import { AdminView } from './AdminView.tsx';
import { Gaps } from './gaps/Gaps.tsx';
import { Keys } from './keys/Keys.tsx';
import { Overview } from './overview/Overview.tsx';
import { Releases } from './releases/Releases.tsx';

export const adminRoutes: RouteObject[] = [
  {
    path: 'admin',
    Component: AdminView,
    children: [
      { index: true, Component: Overview },
      { path: 'gaps', Component: Gaps },
      { path: 'releases', Component: Releases },
      { path: 'keys', Component: Keys },
    ],
  },
];
