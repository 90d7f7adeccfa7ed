// What a Compute Engine machine type holds, read from its name. A name in no known form gives undefined, since a new
// family may come with GPUs.

export interface Machine {
  family: string;
  cpus: number;
  /** Built in. Part of a GPU counts as one. */
  gpus: number;
  /** Set if its price is that of so many vCPUs and so much memory, and nothing else. */
  billed?: { cpus: number; gib: number } | undefined;
}

const USUAL = { standard: 4, highmem: 8, highcpu: 1 };
const NEWER = { ...USUAL, highcpu: 2 };
const GIB_PER_CPU: Record<string, Record<string, number>> = {
  e2: USUAL,
  n1: { standard: 3.75, highmem: 6.5, highcpu: 0.9 },
  n2: USUAL,
  n2d: USUAL,
  n4: NEWER,
  t2a: USUAL,
  t2d: USUAL,
  c2: USUAL,
  c2d: NEWER,
  c3: NEWER,
  c3d: NEWER,
};
export const SIZED_FAMILIES = Object.keys(GIB_PER_CPU);
const FAMILIES_WITHOUT_GPUS = [...SIZED_FAMILIES, ...'n4a n4d c4 c4a c4d h3 h4d m1 m2 m3 m4 z3'.split(' ')];

const GPUS_BY_CPUS: Record<string, Record<number, number>> = {
  g2: { 4: 1, 8: 1, 12: 1, 16: 1, 24: 2, 32: 1, 48: 4, 96: 8 },
  g4: { 6: 1, 12: 1, 24: 1, 48: 1, 96: 2, 192: 4, 384: 8 },
};

const CPUS_PER_GPU: Record<string, number> = {
  'a2-highgpu': 12,
  'a2-megagpu': 6,
  'a2-ultragpu': 12,
  'a3-edgegpu': 26,
  'a3-highgpu': 26,
  'a3-megagpu': 26,
  'a3-ultragpu': 28,
  'a4-highgpu': 28,
  'a4x-highgpu': 35,
};

/** E2's shared cores show two vCPUs, and are billed for a share of one. */
const SHARE_OF_CORE: Record<string, number> = { micro: 0.25, small: 0.5, medium: 1 };

function withCpus(family: string, cpus: number, gib: number | undefined): Machine | undefined {
  const gpus = FAMILIES_WITHOUT_GPUS.includes(family) ? 0 : GPUS_BY_CPUS[family]?.[cpus];
  return gpus === undefined ? undefined : { family, cpus, gpus, billed: gib ? { cpus, gib } : undefined };
}

const FORMS: [RegExp, (parts: string[]) => Machine | undefined][] = [
  [
    /^([a-z]\d[a-z]?)-(standard|highcpu|(?:high|mega|ultra|hyper)mem)-([1-9]\d{0,3})(-\w*lssd)?(?:-metal)?$/,
    ([family = '', kind = '', cpus, localSsd]) =>
      withCpus(family, Number(cpus), localSsd ? undefined : (GIB_PER_CPU[family]?.[kind] ?? 0) * Number(cpus)),
  ],
  [
    /^(?:([a-z]\d[a-z]?)-)?custom-([1-9]\d{0,3})-(\d{1,8})(-ext)?$/,
    ([family = 'n1', cpus, mib, extended]) => withCpus(family, Number(cpus), extended ? undefined : Number(mib) / 1024),
  ],
  [
    /^e2-(micro|small|medium)$|^e2-custom-(micro|small|medium)-(\d{1,8})$/,
    ([predefined, custom = '', mib]) => {
      const share = SHARE_OF_CORE[predefined ?? custom] ?? 1;
      return { family: 'e2', cpus: 2, gpus: 0, billed: { cpus: share, gib: mib ? Number(mib) / 1024 : 4 * share } };
    },
  ],
  [/^(?:f1-micro|g1-small)$/, () => ({ family: 'n1', cpus: 1, gpus: 0 })],
  [
    /^((a\dx?)-[a-z]+)-([1-9]\d?)g(?:-nolssd)?$/,
    ([series = '', family = '', gpus]) => {
      const cpusPerGpu = CPUS_PER_GPU[series];
      return cpusPerGpu ? { family, cpus: cpusPerGpu * Number(gpus), gpus: Number(gpus) } : undefined;
    },
  ],
];

export function machineOf(machineType: string): Machine | undefined {
  for (const [form, read] of FORMS) {
    const match = form.exec(machineType);
    if (match) return read(match.slice(1));
  }
  return undefined;
}
