import { Copy, X } from 'lucide-react';
import { type ComponentProps, type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { notify } from './notices.tsx';

export function Button(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" {...props} />;
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, title: string])[];
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
      {options.map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <fieldset className="segments" aria-label={label}>
      {options.map(([option, title]) => (
        <Button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {title}
        </Button>
      ))}
    </fieldset>
  );
}

interface FormProps {
  className?: string;
  onSubmit(fields: FormData): void;
  children: ReactNode;
}

export function Form({ className = 'row', onSubmit, children }: FormProps): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  };
  return (
    <form className={className} onSubmit={submit}>
      {children}
    </form>
  );
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className={isWide ? 'wide' : undefined} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button className="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X />
        </Button>
      </header>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends ComponentProps<'button'> {
  verb: string;
  subject: string;
  consequence: string;
  onConfirm(): void;
}

/** A button that asks first. */
export function Confirm({ verb, subject, consequence, onConfirm, children, ...button }: ConfirmProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button aria-label={children ? undefined : `${verb} ${subject}`} {...button} onClick={() => setAsking(true)}>
        {children ?? verb}
      </Button>
      {isAsking && (
        <Dialog title={`${verb} ${subject}?`} onClose={() => setAsking(false)}>
          <p className="muted">{consequence}</p>
          <form method="dialog" className="row end">
            <Button type="submit">Cancel</Button>
            <Button type="submit" className="danger" onClick={onConfirm}>
              {verb}
            </Button>
          </form>
        </Dialog>
      )}
    </>
  );
}

export function CopyButton({ text }: { text: string }): ReactNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => notify('Copied.'),
      () => notify('The browser refused to copy. Select the text instead.', 'bad'),
    );
  return (
    <Button onClick={copy}>
      <Copy /> Copy
    </Button>
  );
}
