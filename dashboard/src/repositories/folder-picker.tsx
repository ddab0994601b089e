import { ArrowUp, Folder, FolderGit2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { refresh, request, useQuery } from '../api.ts';
import { Button, Dialog, Form } from '../ui/controls.tsx';
import { Failure } from '../ui/layout.tsx';

export function FolderPicker({ onClose }: { onClose(): void }): ReactNode {
  const [path, setPath] = useState<string>();
  const [refusal, setRefusal] = useState<Error>();
  const { data: folder, error, isLoading } = useQuery('folders', { path }, { keepPreviousData: true });
  const add = async (id: string, root: string): Promise<void> => {
    await request('register', { id, root });
    await request('reindex', { ids: [id] });
    await refresh('repositories', 'jobs');
    onClose();
  };
  return (
    <Dialog title="Add a repository" onClose={onClose}>
      <Form onSubmit={(fields) => setPath(String(fields.get('path')))}>
        <Button aria-label="Parent folder" disabled={!folder?.parent} onClick={() => setPath(folder?.parent)}>
          <ArrowUp />
        </Button>
        <input key={folder?.path} className="grow" name="path" aria-label="Folder" defaultValue={folder?.path} />
        <Button type="submit">Go</Button>
      </Form>
      <div className="folders">
        {folder?.children.map(({ name, path, isCheckout }) => (
          <Button key={path} className="quiet" onClick={() => setPath(path)}>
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
          <Button type="submit" className="primary" disabled={!!error || isLoading}>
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
