import type { IssuedKey, Key } from '@shirabe/contracts';
import { KeyRound, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, path } from '../../api/client.ts';
import { refresh, useList } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { useMe } from '../../session/me.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Section } from '../Section.tsx';
import { IssuedKeyDialog, NewKeyDialog } from './NewKeyDialog.tsx';
import { strings } from './strings.ts';

function KeyRow({ item, now }: { item: Key; now: number }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const isOwn = useMe().key?.id === item.id;
  const [isRevoking, setRevoking] = useState(false);
  const { id, name, role, groups, subject, expires_at } = item;
  const isExpired = expires_at !== null && Date.parse(expires_at) <= now;
  const facts = [
    // A key with no subject of its own is named after its id.
    !subject.includes(id) && subject,
    groups.length > 0 && t.inGroups(groups.join(', ')),
    t.made(format.date(item.created_at)),
    expires_at && !isExpired && t.expires(format.date(expires_at)),
  ];
  const revoke = async (): Promise<void> => {
    await api.delete(path`/v1/keys/${id}`);
    await refresh('/v1/keys');
  };
  return (
    <li>
      <KeyRound />
      <div className="entry-words">
        <div className="row">
          <strong>{name}</strong>
          <Badge tone={role === 'admin' ? 'info' : 'neutral'}>{wordsFor(t.roles, role)}</Badge>
          {item.forwards_users && <Badge>{t.forwards}</Badge>}
          {isExpired && <Badge tone="warn">{t.expired}</Badge>}
        </div>
        <small>{facts.filter(Boolean).join(' · ')}</small>
      </div>
      <IconButton icon={Trash2} label={t.revokeNamed(name)} onClick={() => setRevoking(true)} />
      {isRevoking && (
        <FormDialog
          title={t.revokeTitle(name)}
          action={t.revoke}
          danger
          onSubmit={revoke}
          onClose={() => setRevoking(false)}
        >
          <p>{t.revokeWarning}</p>
          {isOwn && <Notice tone="warn">{t.ownKey}</Notice>}
        </FormDialog>
      )}
    </li>
  );
}

export function Keys(): ReactNode {
  const t = useStrings(strings);
  const list = useList<Key>('/v1/keys');
  const [isCreating, setCreating] = useState(false);
  const [issued, setIssued] = useState<IssuedKey>();
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      {t.newKey}
    </Button>
  );
  const empty = (
    <Empty icon={KeyRound} title={t.none}>
      {t.noneHint}
    </Empty>
  );
  return (
    <Section title={t.title} about={t.about} actions={create}>
      <Loaded query={list} empty={empty}>
        {(keys) => (
          <ul className="plain-list entries">
            {keys.map((key) => (
              <KeyRow key={key.id} item={key} now={list.dataUpdatedAt} />
            ))}
          </ul>
        )}
      </Loaded>
      <More list={list} />
      {isCreating && <NewKeyDialog onIssued={setIssued} onClose={() => setCreating(false)} />}
      {issued && !isCreating && <IssuedKeyDialog issued={issued} onClose={() => setIssued(undefined)} />}
    </Section>
  );
}
