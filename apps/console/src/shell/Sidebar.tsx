import { Bot, Gauge, Library, LogOut, MessageSquarePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { NavLink } from 'react-router';
import { ThreadList } from '../ask/ThreadList.tsx';
import { useStrings } from '../i18n/strings.ts';
import { nameOf, useHasRole, useMe } from '../session/me.ts';
import { signOut } from '../session/sign-in.ts';
import { IconButton } from '../ui/Button.tsx';
import { Preferences } from './Preferences.tsx';
import { strings } from './strings.ts';

const sections = [
  { name: 'ask', to: '/', icon: MessageSquarePlus, role: 'reader' },
  { name: 'collections', to: '/collections', icon: Library, role: 'reader' },
  { name: 'agents', to: '/agents', icon: Bot, role: 'reader' },
  { name: 'admin', to: '/admin', icon: Gauge, role: 'admin' },
] as const;

export function Sidebar(): ReactNode {
  const t = useStrings(strings);
  const me = useMe();
  const hasRole = useHasRole();
  return (
    <div className="sidebar">
      <nav aria-label={t.navigation}>
        {sections
          .filter(({ role }) => hasRole(role))
          .map(({ name, to, icon: Icon }) => (
            <NavLink key={name} to={to} className="nav-link">
              <Icon />
              {t.sections[name]}
            </NavLink>
          ))}
      </nav>
      <ThreadList />
      <div className="sidebar-foot">
        <Preferences />
        <div className="account">
          <div>
            <span className="truncate">{nameOf(me)}</span>
            <small>{t.roles[me.role]}</small>
          </div>
          <IconButton icon={LogOut} label={t.signOut} onClick={() => void signOut()} />
        </div>
      </div>
    </div>
  );
}
