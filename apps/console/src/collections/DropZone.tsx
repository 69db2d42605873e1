import { FilePlus, FolderPlus, Upload } from 'lucide-react';
import { useEffect, useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { useMe } from '../session/me.ts';
import { Button } from '../ui/Button.tsx';
import { fromDrop, fromPicker } from './picked.ts';
import { strings } from './strings.ts';
import { addFiles } from './upload.ts';

/** The whole window takes a drop, as a browser would leave the page to open a file that missed the zone. */
function useDrops(subject: string, collection: string): boolean {
  // Entering a child comes before leaving its parent.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      act?: (data: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        act?.(event.dataTransfer);
      };
      addEventListener(type, listener, listening);
    };
    on('dragenter', () => setDepth((now) => now + 1));
    on('dragleave', () => setDepth((now) => Math.max(0, now - 1)));
    on('dragover');
    on('drop', (data) => {
      setDepth(0);
      void addFiles(subject, collection, fromDrop(data));
    });
    return () => listening.abort();
  }, [subject, collection]);
  return depth > 0;
}

export function DropZone({ collection }: { collection: string }): ReactNode {
  const t = useStrings(strings);
  const { subject } = useMe();
  const isOver = useDrops(subject, collection);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const onChange = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    if (target.files?.length) void addFiles(subject, collection, fromPicker(target.files));
    // So that the same file can be chosen again once it is mended.
    target.value = '';
  };
  return (
    <div className="drop-zone" data-over={isOver || undefined}>
      <span className="state-icon">
        <Upload />
      </span>
      <div className="drop-words">
        <strong>{isOver ? t.dropNow : t.drop}</strong>
        <small>{t.formats}</small>
      </div>
      <div className="row">
        <Button icon={FilePlus} onClick={() => files.current?.click()}>
          {t.chooseFiles}
        </Button>
        <Button icon={FolderPlus} onClick={() => folder.current?.click()}>
          {t.chooseFolder}
        </Button>
      </div>
      <input ref={files} type="file" hidden multiple onChange={onChange} />
      <input ref={folder} type="file" hidden onChange={onChange} {...{ webkitdirectory: '' }} />
    </div>
  );
}
