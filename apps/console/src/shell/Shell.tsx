import './shell.css';
import { Menu } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, Outlet, useLocation } from 'react-router';
import { useStrings } from '../i18n/strings.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Brand } from './Brand.tsx';
import { Sidebar } from './Sidebar.tsx';
import { strings } from './strings.ts';

export function Shell(): ReactNode {
  const t = useStrings(strings);
  const { key, pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  // The drawer belongs to the visit that opened it, so following any link closes it.
  const [drawerKey, setDrawerKey] = useState<string>();
  useEffect(() => {
    main.current?.scrollTo(0, 0);
    // The keyboard and a screen reader go on from the new view, unless it has placed the focus itself.
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [pathname]);
  return (
    <div className="shell">
      <header className="shell-side">
        <Button className="skip" onClick={() => main.current?.focus()}>
          {t.skip}
        </Button>
        <IconButton className="shell-menu" icon={Menu} label={t.menu} onClick={() => setDrawerKey(key)} />
        <Link to="/" className="shell-home">
          <Brand />
        </Link>
        <Sidebar />
      </header>
      {drawerKey === key && (
        <Dialog title={<Brand />} place="start" onClose={() => setDrawerKey(undefined)}>
          <Sidebar />
        </Dialog>
      )}
      <main ref={main} tabIndex={-1}>
        <Outlet />
      </main>
    </div>
  );
}
