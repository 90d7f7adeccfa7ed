import type { Cloud } from './google/cloud.ts';

/** A running Kubernetes control plane that stands behind one emulated cluster. */
export interface BackingCluster {
  /** A bare address, such as `127.0.0.1:6443`. */
  endpoint: string;
  /** PEM, in base64. */
  caCertificate: string;
  stop(): Promise<void>;
}

/** Puts real Kubernetes behind emulated clusters. */
export interface Backing {
  /** Gives `undefined` when as many are running as it allows. */
  start(cloud: Cloud): Promise<BackingCluster | undefined>;
}
