// A form's fields are named as the API's are, so that a refusal finds its way to the one that it is about.
import { createContext, type InputHTMLAttributes } from 'preact';
import { useContext } from 'preact/hooks';
import { RefusedError } from '../../client/index.ts';
import type { Fields } from '../parts/form.ts';
import { Alert } from '../parts/status.tsx';

export interface Refusal {
  byField: Record<string, string>;
  /** What is about no field of the form. */
  general: string;
}

export const FormContext = createContext<{ fields: Fields; refusal?: Refusal | undefined }>({ fields: {} });

export function refusalOf(error: Error, form: HTMLFormElement): Refusal {
  const errors = (error instanceof RefusedError && error.problem.errors) || [];
  const byField: Refusal['byField'] = {};
  const others: string[] = [];
  for (const { field, message } of errors) {
    // "locations[1]" is about `locations`, and "defaultPool.nodeCount" about `nodeCount`.
    const name = field.split(/\W+/).findLast((part) => form.elements.namedItem(part));
    if (name) byField[name] = message;
    else others.push(`${field}: ${message}`);
  }
  return { byField, general: errors.length > 0 ? others.join(' ') : error.message };
}

export function Field({ label, ...input }: { label: string; name: string } & InputHTMLAttributes<HTMLInputElement>) {
  const problem = useContext(FormContext).refusal?.byField[input.name];
  return (
    <div class="field">
      <label>
        {label}
        <input autocomplete="off" spellcheck={false} aria-invalid={problem !== undefined} {...input} />
      </label>
      {problem && (
        <Alert>
          {label}: {problem}
        </Alert>
      )}
    </div>
  );
}
