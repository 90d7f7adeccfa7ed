import { type Static, Type } from 'typebox';
import { Text } from './fields.ts';

const Version = Type.Object(
  {
    version: Text('As `version` in a create request takes it.', '1.34.1-gke.100'),
    minor: Text('The alias for its newest patch.', '1.34'),
    channels: Type.Array(Type.String(), { description: 'The release channels that offer it.' }),
    isDefault: Type.Boolean({ description: 'Whether a create that names no version gets it.' }),
  },
  { title: 'Version', description: 'A version that GKE can create.' },
);
export type Version = Static<typeof Version>;

export const VersionList = Type.Object(
  { versions: Type.Array(Version) },
  {
    title: 'VersionList',
    description: 'The versions of one location, newest first.',
    example: { versions: [{ version: '1.34.1-gke.100', minor: '1.34', channels: ['REGULAR'], isDefault: true }] },
  },
);
