import { Languages, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { chosenLanguage, currentLanguage, useLanguage, useStrings } from '../i18n/strings.ts';
import { stored, useStored } from '../stored.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { strings } from './strings.ts';

type Theme = 'light' | 'dark';

/** Null follows the system. */
const chosenTheme = stored<Theme | null>('theme', null);
const systemTheme = (): Theme => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');

function applyPreferences(): void {
  document.documentElement.lang = currentLanguage();
  document.documentElement.dataset.theme = chosenTheme.get() ?? 'system';
}
applyPreferences();
chosenTheme.subscribe(applyPreferences);
chosenLanguage.subscribe(applyPreferences);

export function Preferences(): ReactNode {
  const t = useStrings(strings);
  const language = useLanguage() === 'en' ? 'ja' : 'en';
  const theme = (useStored(chosenTheme) ?? systemTheme()) === 'dark' ? 'light' : 'dark';
  return (
    <div className="preferences">
      <Button variant="quiet" icon={Languages} lang={language} onClick={() => chosenLanguage.set(language)}>
        {t.otherLanguage}
      </Button>
      <IconButton
        icon={theme === 'dark' ? Moon : Sun}
        label={theme === 'dark' ? t.toDark : t.toLight}
        onClick={() => chosenTheme.set(theme === systemTheme() ? null : theme)}
      />
    </div>
  );
}
