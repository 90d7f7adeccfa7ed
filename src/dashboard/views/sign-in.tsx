import { signIn, signOut } from '../data/api.ts';
import { type Fields, submitting } from '../parts/form.ts';
import { Alert } from '../parts/status.tsx';

function submit(fields: Fields) {
  const token = fields.token?.replace(/^(Authorization:\s*)?Bearer\s+/i, '') ?? '';
  // Anything else can't be put in a header.
  if (/^[!-~]+$/.test(token)) signIn(token);
  else signOut('That is not a token: a token has no spaces, and only ASCII characters.');
}

export const SignIn = ({ refusal }: { refusal: string }) => (
  <form class="panel sign-in form" onSubmit={submitting(submit)}>
    <h1>Sign in to Slipway</h1>
    <label>
      Token
      <input name="token" type="password" autocomplete="off" required ref={focus} />
    </label>
    <p class="note">A Slipway token or an OIDC identity token. It is kept in this tab until you close it.</p>
    {refusal && <Alert>{refusal}</Alert>}
    <button type="submit" class="primary">
      Sign in
    </button>
  </form>
);

function focus(input: HTMLInputElement | null) {
  // The field is not in the document yet.
  queueMicrotask(() => input?.focus());
}
