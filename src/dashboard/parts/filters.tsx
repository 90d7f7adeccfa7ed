import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { goTo, linkTo, useRoute } from '../data/route.ts';
import { submitting } from './form.ts';

interface ChoiceProps {
  label: string;
  name: string;
  options: [string, string][];
  /** Another parameter, which overrules this one while it is set. */
  instead?: string;
}

/** A choice that is kept in the URL. The option with the empty value is the default. */
export function Choice({ label, name, options, instead = name }: ChoiceProps) {
  const { view, query } = useRoute();
  const isOverruled = instead !== name && query[instead] !== undefined;
  return (
    <nav class="choice" aria-label={label}>
      {options.map(([value, words]) => (
        <a
          key={value}
          href={linkTo(view, { ...query, page: undefined, [instead]: undefined, [name]: value })}
          aria-current={!isOverruled && value === (query[name] ?? '')}
        >
          {words}
        </a>
      ))}
    </nav>
  );
}

export function Filters({ children }: { children: ComponentChildren }) {
  const { view, query } = useRoute();
  const form = useRef<HTMLFormElement>(null);
  // The URL leads, so that the back button restores the fields. Typing is left alone until it changes.
  useLayoutEffect(() => {
    for (const field of form.current?.querySelectorAll<HTMLInputElement>('[name]') ?? []) {
      field.value = query[field.name] ?? '';
    }
  }, [linkTo(view, query)]);
  return (
    <form
      ref={form}
      class="filters"
      onSubmit={submitting((fields) => goTo(view, { ...query, page: undefined, ...fields }))}
    >
      {children}
      <button type="submit">Filter</button>
    </form>
  );
}

export const PAGE_SIZE = 50;

export function Pager({ summary, next }: { summary: string; next: string | undefined }) {
  const { view, query } = useRoute();
  return (
    <nav class="pager" aria-label="Pages">
      <span class="note">{summary}</span>
      {query.page && <a href={linkTo(view, { ...query, page: undefined })}>« Newest</a>}
      {next && <a href={linkTo(view, { ...query, page: next })}>Older ›</a>}
    </nav>
  );
}
