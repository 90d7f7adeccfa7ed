import t from 'tap';
import { machineOf } from '#src/model/machines.js';

t.test('CPUs and GPUs are read from the name', async (t) => {
  const sizes = {
    'e2-standard-4': [4, 0],
    'e2-medium': [2, 0],
    'e2-custom-small-3072': [2, 0],
    'f1-micro': [1, 0],
    'custom-6-23040': [6, 0],
    'n2d-custom-16-262144-ext': [16, 0],
    'c3-standard-8-lssd': [8, 0],
    'c3-highcpu-192-metal': [192, 0],
    'z3-highmem-88-highlssd': [88, 0],
    'm1-ultramem-40': [40, 0],
    'g2-standard-24': [24, 2],
    'g2-standard-32': [32, 1],
    'g2-custom-48-196608': [48, 4],
    'g4-standard-384': [384, 8],
    'a2-highgpu-1g': [12, 1],
    'a2-megagpu-16g': [96, 16],
    'a3-highgpu-8g': [208, 8],
    'a3-ultragpu-8g': [224, 8],
    'a4x-highgpu-4g': [140, 4],
  };
  for (const [type, [cpus, gpus]] of Object.entries(sizes)) t.match(machineOf(type), { cpus, gpus }, type);
});

t.test('nothing is guessed of a type that is not known', async (t) => {
  const types = [
    '',
    'g9-standard-8',
    'g2-standard-5',
    'a9-highgpu-8g',
    'ct5lp-hightpu-4t',
    'E2-STANDARD-4',
    'e2-standard-0',
  ];
  for (const type of types) t.equal(machineOf(type), undefined, type);
});
