import './admin.css';
import type { ReactNode } from 'react';
import { NavLink, Outlet } from 'react-router';
import { defineStrings, useStrings } from '../i18n/strings.ts';
import { Page } from '../ui/Page.tsx';

const strings = defineStrings(
  { title: 'Admin', tabs: { '': 'Overview', gaps: 'Gaps', releases: 'Releases', keys: 'Keys' } },
  { title: '管理', tabs: { '': '概要', gaps: '知識の不足', releases: 'リリース', keys: 'キー' } },
);

export function AdminView(): ReactNode {
  const t = useStrings(strings);
  return (
    <Page title={t.title}>
      <nav className="admin-tabs" aria-label={t.title}>
        {Object.entries(t.tabs).map(([to, label]) => (
          <NavLink key={to} to={to} end>
            {label}
          </NavLink>
        ))}
      </nav>
      <Outlet />
    </Page>
  );
}
