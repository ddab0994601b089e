import { ArrowUp, Folder, FolderGit2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { refresh, request, useQuery } from '../api.ts';
import { Button, Dialog, Form } from '../ui/controls.tsx';
import { Failure } from '../ui/layout.tsx';

export function FolderPicker({ onClose }: { onClose(): void }): ReactNode {
  const [path, setPath] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const [refusal, setRefusal] = useState<Error>();
  const { data: folder, error, isLoading } = useQuery('folders', { path }, { keepPreviousData: true });
  const list = useRef<HTMLDivElement>(null);
  // What is added is the folder that is listed, so the field must not name another.
  const isListed = !error && !isLoading && (typed === undefined || typed === path);
  const goTo = (next: string | undefined): void => {
    setPath(next);
    setRefusal(undefined);
  };
  const browse = (next: string | undefined): void => {
    goTo(next);
    setTyped(undefined);
    // The button that was pressed goes away, and the focus would go with it.
    list.current?.focus();
  };
  const add = async (id: string, root: string): Promise<void> => {
    await request('register', { id, root });
    await request('reindex', { ids: [id] });
    await refresh('repositories', 'jobs');
    onClose();
  };
  return (
    <Dialog title="Add a repository" onClose={onClose}>
      <Form onSubmit={() => goTo(typed ?? path)}>
        <Button aria-label="Parent folder" disabled={!folder?.parent} onClick={() => browse(folder?.parent)}>
          <ArrowUp />
        </Button>
        <input
          className="grow"
          aria-label="Folder"
          value={typed ?? folder?.path ?? ''}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit">Go</Button>
      </Form>
      <div className="folders" ref={list} tabIndex={-1}>
        {folder?.children.map(({ name, path, isCheckout }) => (
          <Button key={path} className="quiet" onClick={() => browse(path)}>
            {isCheckout ? <FolderGit2 className="gain" /> : <Folder />} {name}
          </Button>
        ))}
        {folder?.children.length === 0 && <p className="muted">No folders inside.</p>}
        {!!folder?.omitted && <p className="muted">{folder.omitted} more: type the path above.</p>}
      </div>
      <Failure error={error ?? refusal} />
      {folder && (
        <Form key={folder.path} onSubmit={(fields) => add(String(fields.get('id')), folder.path).catch(setRefusal)}>
          <label className="row grow">
            Id <input className="grow" name="id" required defaultValue={idFor(folder.name)} />
          </label>
          <Button type="submit" className="primary" disabled={!isListed}>
            Add and index
          </Button>
        </Form>
      )}
    </Dialog>
  );
}

function idFor(folderName: string): string {
  return folderName
    .normalize()
    .replace(/[^\p{L}\p{N}._-]+/gu, '-')
    .replace(/^[._-]+/, '')
    .slice(0, 64);
}
