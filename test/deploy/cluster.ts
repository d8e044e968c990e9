// A real kube-apiserver with its etcd, on loopback. It admits and stores objects, but has no controllers or nodes.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathWith } from '../../scripts/setup/conda.mjs';
import { certificateFor } from '../desktops/fixtures.ts';
import { until } from '../desktops/processes.ts';
import { freePort, newUser } from '../desktops/watched.ts';

export const CLUSTER_PATH = pathWith('kube-apiserver', 'etcd', 'kubectl', 'helm');
export const NAMESPACE = 'agents';

/** Its namespace enforces the restricted Pod Security level. */
export async function startCluster() {
  const admin = newUser({ PATH: CLUSTER_PATH });
  const { cert, key } = certificateFor('localhost');
  const token = randomUUID();
  writeFileSync(join(admin.home, 'tokens.csv'), `${token},admin,admin,system:masters\n`);
  const [store, peer, port] = await Promise.all([freePort(), freePort(), freePort()]);
  const storeUrl = `http://127.0.0.1:${store}`;
  admin.open([
    'etcd',
    `--data-dir=${admin.home}/etcd`,
    `--listen-client-urls=${storeUrl}`,
    `--advertise-client-urls=${storeUrl}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
  ]);
  admin.open([
    'kube-apiserver',
    `--etcd-servers=${storeUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--tls-cert-file=${cert}`,
    `--tls-private-key-file=${key}`,
    `--token-auth-file=${admin.home}/tokens.csv`,
    '--service-cluster-ip-range=10.0.0.0/24',
    '--service-account-issuer=https://localhost',
    `--service-account-key-file=${cert}`,
    `--service-account-signing-key-file=${key}`,
  ]);
  const kubectl = (...args) => admin.run('kubectl', ...args);
  kubectl('config', 'set-cluster', 'test', `--server=https://localhost:${port}`, `--certificate-authority=${cert}`);
  kubectl('config', 'set-credentials', 'admin', `--token=${token}`);
  kubectl('config', 'set-context', 'test', '--cluster=test', '--user=admin', `--namespace=${NAMESPACE}`);
  kubectl('config', 'use-context', 'test');
  await until('the API server', () => kubectl('create', 'namespace', NAMESPACE), 240_000);
  kubectl('label', 'namespace', NAMESPACE, 'pod-security.kubernetes.io/enforce=restricted');
  kubectl('create', 'serviceaccount', 'default');

  const get = (...what) => JSON.parse(kubectl('get', ...what, '-o', 'json'));
  return {
    get,
    helm: (...args) => admin.run('helm', ...args),
    /** Asks for a StatefulSet's pod as its controller would, and gives the pod as it was admitted. */
    createPod({ metadata, spec }, index) {
      const name = `${metadata.name}-${index}`;
      const claims = spec.volumeClaimTemplates.map(({ metadata: claim }) => ({
        name: claim.name,
        persistentVolumeClaim: { claimName: `${claim.name}-${name}` },
      }));
      const { template } = spec;
      const pod = {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { ...template.metadata, name },
        spec: { ...template.spec, hostname: name, volumes: [...claims, ...template.spec.volumes] },
      };
      const options = { env: admin.env, input: JSON.stringify(pod), encoding: 'utf8', stdio: 'pipe' };
      return JSON.parse(execFileSync('kubectl', ['create', '-f', '-', '-o', 'json'], options));
    },
  };
}
