import type { Collection, CollectionPatch, NewCollection } from '@shirabe/contracts';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, path } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field, listIn, textIn } from '../ui/Field.tsx';
import { strings } from './strings.ts';

const ENCODINGS = ['shift_jis', 'euc-jp', 'iso-2022-jp', 'windows-1252', 'utf-16le'];

function Details({ collection }: { collection?: Collection }): ReactNode {
  const t = useStrings(strings);
  return (
    <>
      <Field label={t.description} hint={t.descriptionHint}>
        <textarea name="description" rows={3} maxLength={2000} defaultValue={collection?.description} />
      </Field>
      <Field label={t.groups} hint={t.groupsHint}>
        <input name="groups" defaultValue={collection?.groups.join(', ')} />
      </Field>
    </>
  );
}

export function CreateDialog({ services, onClose }: { services: string[]; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const navigate = useNavigate();
  const create = async (form: FormData): Promise<void> => {
    const { name } = await api.post<Collection>('/v1/collections', {
      name: textIn(form, 'name'),
      description: textIn(form, 'description'),
      groups: listIn(form, 'groups'),
      service: textIn(form, 'service'),
    } satisfies NewCollection);
    await navigate(path`/collections/${name}`);
  };
  return (
    <FormDialog title={t.newCollection} action={t.create} onSubmit={create} onClose={onClose}>
      <Field label={t.name} hint={t.nameHint}>
        <input name="name" required maxLength={64} autoComplete="off" autoCapitalize="none" />
      </Field>
      <Details />
      <Field label={t.service} hint={t.serviceHint}>
        <select name="service">
          {[...new Set(['research', 'development', ...services])].map((service) => (
            <option key={service}>{service}</option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}

interface Props {
  collection: Collection;
  onClose: () => void;
}

export function EditDialog({ collection, onClose }: Props): ReactNode {
  const t = useStrings(strings);
  const save = async (form: FormData): Promise<void> => {
    // A group's name may hold a comma, so the groups are sent only if they were edited.
    const isRegrouped = textIn(form, 'groups') !== collection.groups.join(', ');
    await api.patch(path`/v1/collections/${collection.name}`, {
      description: textIn(form, 'description'),
      encoding: textIn(form, 'encoding') || null,
      groups: isRegrouped ? listIn(form, 'groups') : undefined,
    } satisfies CollectionPatch);
    await refresh('/v1/collections');
  };
  return (
    <FormDialog title={t.edit} action={t.save} onSubmit={save} onClose={onClose}>
      <Details collection={collection} />
      <Field label={t.encoding} hint={t.encodingHint}>
        <select name="encoding" defaultValue={collection.encoding ?? ''}>
          <option value="">{t.noEncoding}</option>
          {[...new Set([...ENCODINGS, collection.encoding ?? []].flat())].map((encoding) => (
            <option key={encoding}>{encoding}</option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}

export function DeleteDialog({ collection: { name, documents }, onClose }: Props): ReactNode {
  const t = useStrings(strings);
  const navigate = useNavigate();
  const [typed, setTyped] = useState('');
  const remove = async (): Promise<void> => {
    await api.delete(path`/v1/collections/${name}`);
    await navigate('/collections');
  };
  return (
    <FormDialog title={t.deleteTitle(name)} action={t.delete} danger onSubmit={remove} onClose={onClose}>
      <p>{t.deleteCollectionWarning(documents)}</p>
      {documents > 0 && (
        <Field label={t.typeName(name)}>
          <input
            ref={(input) => input?.setCustomValidity(typed.trim() === name ? '' : t.typeName(name))}
            value={typed}
            autoComplete="off"
            autoCapitalize="none"
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
      )}
    </FormDialog>
  );
}
