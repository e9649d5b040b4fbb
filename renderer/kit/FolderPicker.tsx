import './folders.css';
import { CornerLeftUp, Folder, FolderGit2 } from 'lucide-react';
import { useRef, useState } from 'react';
import { listFolders } from '../../core/api/panel.ts';
import { useRoute } from '../live/queries.ts';
import { Dialog } from './Dialog.tsx';
import { folderName } from './format.ts';
import { Field } from './inputs.tsx';
import { QueryView } from './loading.tsx';
import { defineText } from './text.ts';

const useText = defineText({
  en: {
    title: 'Choose a project folder',
    path: 'Folder',
    up: 'Parent folder',
    go: 'Go',
    choose: (name: string) => `Choose ${name}`,
    none: 'No folders inside',
    more: 'There are more. Type a path to reach one.',
  },
  zh: {
    title: '选择项目目录',
    path: '目录',
    up: '上一级',
    go: '前往',
    choose: (name) => `选择 ${name}`,
    none: '里面没有子目录',
    more: '还有更多，可直接输入路径。',
  },
});

/** Browses the hub's machine, since a browser's own picker never tells a path. */
export function FolderPicker({ onPick, onClose }: { onPick(path: string): void; onClose(): void }) {
  const text = useText();
  const [path, setPath] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const box = useRef<HTMLInputElement>(null);
  const listing = useRoute(listFolders, { path });
  const current = typed === undefined ? listing.data?.path : undefined;
  const go = (next: string | undefined): void => {
    setPath(next);
    setTyped(undefined);
    box.current?.focus();
  };
  const run = (): void => {
    if (current) {
      onClose();
      onPick(current);
    } else go(typed);
  };
  const submit = {
    label: current ? text.choose(folderName(current)) : text.go,
    run,
    disabled: !current && typed === undefined,
  };
  return (
    <Dialog title={text.title} onClose={onClose} submit={submit}>
      <Field
        ref={box}
        label={text.path}
        spellCheck={false}
        value={typed ?? current ?? path ?? ''}
        onChange={({ target }) => setTyped(target.value)}
      />
      <div className="folders">
        <QueryView from={listing}>
          {({ parent, folders, hasMore }) => (
            <>
              {parent !== null && (
                <button type="button" className="menu-item" onClick={() => go(parent)}>
                  <CornerLeftUp />
                  {text.up}
                </button>
              )}
              {folders.map((folder) => (
                <button key={folder.path} type="button" className="menu-item" onClick={() => go(folder.path)}>
                  {folder.isRepository ? <FolderGit2 className="repository" /> : <Folder />}
                  <span className="truncate">{folder.name}</span>
                </button>
              ))}
              {(hasMore || folders.length === 0) && <small>{hasMore ? text.more : text.none}</small>}
            </>
          )}
        </QueryView>
      </div>
    </Dialog>
  );
}
