import { type Static, Type } from 'typebox';
import { Duration } from './duration.ts';
import { Closed, Enum, Formed, FreeForm, Text } from './fields.ts';

const ApiVersion = Formed(
  "The object's API group and version.",
  'apps/v1',
  /^([a-z0-9][-a-z0-9.]{0,252}\/)?[a-z0-9]{1,63}$/,
  'like "v1" or "apps/v1"',
);
const Kind = Formed("The object's kind.", 'Deployment', /^[A-Za-z][A-Za-z0-9]{0,62}$/, 'a kind such as "Deployment"');
const Name = Formed(
  "The object's name.",
  'web',
  /^(?!\.\.?$)[^/%]{1,253}$/,
  'a Kubernetes name: up to 253 characters, without "/" or "%"',
);
const Namespace = Formed(
  'The namespace of objects that need one and name none. Default: `default`.',
  'default',
  /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/,
  'up to 63 lowercase letters, digits and "-"',
);

const WaitTarget = Closed(
  {
    apiVersion: ApiVersion,
    kind: Kind,
    namespace: Type.Optional(Namespace),
    name: Type.Optional(Name),
    selector: Type.Optional(
      Type.String({ description: 'A label selector, in place of `name`.', example: 'app=web', maxLength: 2000 }),
    ),
    minCount: Type.Optional(
      Type.Integer({ description: 'How many objects the selector must match. Default: 1.', minimum: 1 }),
    ),
    condition: Type.Optional(
      Formed(
        "A condition to wait for, in place of the kind's own rule.",
        'Ready',
        /^[A-Za-z0-9][-A-Za-z0-9_./]{0,315}(=[A-Za-z]{1,63})?$/,
        'like "Ready" or "Ready=False"',
      ),
    ),
  },
  { title: 'WaitTarget', description: 'An object, or a selection of objects, to wait for.' },
);
export type WaitTarget = Static<typeof WaitTarget>;

export const WaitFor = Type.Array(WaitTarget, { description: 'Objects that must become ready.', maxItems: 5000 });

export const Manifests = Text(
  'Kubernetes objects as YAML or JSON text. They are never returned or logged.',
  'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: e2e\n',
);

export const ObjectStatus = Type.Object(
  {
    apiVersion: Type.String(),
    kind: Type.String(),
    namespace: Type.Optional(Type.String()),
    name: Type.String(),
    state: Enum(['READY', 'PENDING', 'FAILED', 'SUSPENDED'], {
      title: 'ObjectState',
      description: 'A SUSPENDED object is reported and not waited for.',
    }),
    message: Type.Optional(Text('Why it is not ready.')),
  },
  { title: 'ObjectStatus', description: 'The readiness of one Kubernetes object.' },
);
export type ObjectStatus = Static<typeof ObjectStatus>;

const timeout = (fallback: string) => Type.Optional(Duration(`At most 6h. Default: ${fallback}.`, fallback));

const EXAMPLE_DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx}]}
`;

export const ApplyRequest = Closed(
  {
    manifests: Manifests,
    namespace: Type.Optional(Namespace),
    wait: Type.Optional(Type.Boolean({ description: 'Wait until the applied objects are ready. Default: true.' })),
    force: Type.Optional(Type.Boolean({ description: 'Take over fields that another manager owns. Default: false.' })),
    waitFor: Type.Optional(WaitFor),
    timeout: timeout('10m'),
  },
  {
    title: 'ApplyRequest',
    description: 'Objects to apply, server-side.',
    example: { manifests: EXAMPLE_DEPLOYMENT, timeout: '5m' },
  },
);
export type ApplyRequest = Static<typeof ApplyRequest>;

export const WaitRequest = Closed(
  { waitFor: WaitFor, timeout: timeout('10m') },
  {
    title: 'WaitRequest',
    description: 'Objects to wait for.',
    example: { waitFor: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }] },
  },
);
export type WaitRequest = Static<typeof WaitRequest>;

const JsonPatchStep = Closed(
  {
    op: Enum(['add', 'remove', 'replace', 'move', 'copy', 'test'], { title: 'JsonPatchOp', description: 'The step.' }),
    path: Text('A JSON pointer.', '/spec/replicas'),
    from: Type.Optional(Text('A JSON pointer, for `move` and `copy`.')),
    value: Type.Optional(Type.Unknown({ description: 'Any JSON value, null included.' })),
  },
  { title: 'JsonPatchStep', description: 'One step of an RFC 6902 patch.' },
);

export const PatchObjectRequest = Closed(
  {
    apiVersion: ApiVersion,
    kind: Kind,
    namespace: Type.Optional(Namespace),
    name: Name,
    subresource: Type.Optional(Enum(['status'], { description: "Patch the object's status." })),
    mergePatch: Type.Optional(FreeForm('An RFC 7396 patch, in which null removes a field. Give this or `jsonPatch`.')),
    jsonPatch: Type.Optional(Type.Array(JsonPatchStep, { description: 'An RFC 6902 patch.', maxItems: 1000 })),
    timeout: timeout('1m'),
  },
  {
    title: 'PatchObjectRequest',
    description: 'A change to one Kubernetes object.',
    example: {
      apiVersion: 'v1',
      kind: 'Namespace',
      name: 'default',
      mergePatch: { metadata: { labels: { suite: 'e2e' } } },
    },
  },
);
export type PatchObjectRequest = Static<typeof PatchObjectRequest>;
export type ObjectPatch = Omit<PatchObjectRequest, 'timeout'>;
