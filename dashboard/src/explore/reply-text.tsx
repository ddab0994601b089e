import type { ReactNode } from 'react';

const LOCATION = /^(?!\d+\t|related: )[^\s[][^:\t]*:\d/;

/** A reply, character for character, with the lines that name a place set off. */
export function ReplyText({ text }: { text: string }): ReactNode {
  return (
    <pre className="reply">
      {Array.from(text.matchAll(/[^\n]*\n|[^\n]+/g), ({ 0: line, index }) => (
        <div key={index} className={LOCATION.test(line) ? 'location' : undefined}>
          {line}
        </div>
      ))}
    </pre>
  );
}
