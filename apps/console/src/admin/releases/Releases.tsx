import './releases.css';
import type { Release } from '@shirabe/contracts';
import { Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { refresh, useList } from '../../api/queries.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Button } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { Section } from '../Section.tsx';
import { OptimizerDialog, OptimizerProgress, useOptimizer } from './Optimizer.tsx';
import { ReleaseCard } from './ReleaseCard.tsx';
import { strings } from './strings.ts';

export function Releases(): ReactNode {
  const t = useStrings(strings);
  const list = useList<Release>('/v1/releases');
  const [dialog, setDialog] = useState<'optimize' | 'rollback'>();
  const optimizer = useOptimizer();
  const close = (): void => setDialog(undefined);
  const rollBack = async (): Promise<void> => {
    await api.post<Release>('/v1/releases/rollback');
    await refresh('/v1/releases');
  };
  const isOnDefaults = list.data?.some(({ active, number }) => active && number === 0) ?? true;
  const actions = (
    <>
      {!isOnDefaults && (
        <Button icon={Undo2} onClick={() => setDialog('rollback')}>
          {t.rollBack}
        </Button>
      )}
      <Button variant="primary" busy={optimizer.isGoing} onClick={() => setDialog('optimize')}>
        {t.optimize}
      </Button>
    </>
  );
  return (
    <Section title={t.title} about={t.about} actions={actions}>
      <OptimizerProgress {...optimizer} />
      <Loaded query={list}>
        {(releases) => (
          <ul className="plain-list stack">
            {releases.map((release, at) => (
              <ReleaseCard key={release.id} release={release} isNewest={at === 0} />
            ))}
          </ul>
        )}
      </Loaded>
      <More list={list} />
      {dialog === 'optimize' && <OptimizerDialog onStarted={optimizer.follow} onClose={close} />}
      {dialog === 'rollback' && (
        <FormDialog title={t.rollBackTitle} action={t.rollBack} onSubmit={rollBack} onClose={close}>
          <p>{t.rollBackAbout}</p>
        </FormDialog>
      )}
    </Section>
  );
}
