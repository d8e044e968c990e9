// Builds the image and runs it. The store is under build/, so only the first run installs the image's packages.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, chownSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { BINARY } from '../desktops/client.ts';

export const IMAGE = 'localhost/da-mcp-test';
const BASE = 'localhost/da-mcp-base';
const FOLDER = resolve('build/deploy');
/** Inside another container, podman may not raise the limits to its defaults. */
const LIMITS = ['--ulimit=nofile=1024:1024', '--ulimit=nproc=1024:1024'];

export function podman(...args) {
  const store = [`--root=${FOLDER}/storage`, '--runtime=runc'];
  return execFileSync('podman', [...store, ...args], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 }).trim();
}

/** The base comes from Debian's packages, so that no image registry is needed. */
export function buildImage() {
  const context = join(FOLDER, 'context');
  rmSync(context, { recursive: true, force: true });
  mkdirSync(context, { recursive: true });
  if (!podman('images', '--quiet', BASE)) {
    const archive = join(FOLDER, 'base.tar');
    execFileSync('mmdebstrap', ['--quiet', '--variant=minbase', 'bookworm', archive]);
    podman('import', archive, BASE);
    rmSync(archive);
  }
  linkSync(BINARY, join(context, basename(BINARY)));
  const args = [`--build-arg=BASE=${BASE}`, `--build-arg=BINARY=${basename(BINARY)}`];
  podman(
    'build',
    '--layers',
    '--pull=never',
    '--network=host',
    ...LIMITS,
    ...args,
    '-f',
    'deploy/Containerfile',
    '-t',
    IMAGE,
    context,
  );
  podman('image', 'prune', '--force');
}

const RELAY = `process.on('message', (port, socket) => {
  const inner = require('node:net').connect(port, '127.0.0.1');
  require('node:stream').pipeline(socket, inner, socket, () => undefined);
})`;

/** Starts a container that has no network but its own loopback. */
export function runContainer(args) {
  const name = `da-mcp-test-${randomUUID()}`;
  podman('run', '--detach', `--name=${name}`, '--pull=never', '--network=none', ...LIMITS, ...args);
  onTestFinished(() => void podman('rm', '--force', '--volumes', '--time=0', name));
  const pid = podman('inspect', '--format={{.State.Pid}}', name);
  return {
    name,
    pid: Number(pid),
    exec: (...argv) => podman('exec', name, ...argv),
    /** As `kubectl port-forward`. Gives the port on this machine's loopback. */
    async forward(port) {
      const relay = spawn('nsenter', ['--target', pid, '--net', process.execPath, '-e', RELAY], {
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      });
      const server = createServer({ pauseOnConnect: true }, (socket) => relay.send(port, socket));
      onTestFinished(() => void [server.close(), relay.kill()]);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return server.address().port;
    },
  };
}

/** Does a kubelet's work for a pod of the chart, with its volumes under `folder`. podman's own `kube play` lacks `subPathExpr`. */
export function runPod({ metadata, spec }, secret, folder) {
  const [{ image, env, securityContext, volumeMounts }] = spec.containers;
  const { runAsUser, runAsGroup, fsGroup } = spec.securityContext;
  const expand = (text) => text.replaceAll('$(POD_NAME)', metadata.name);
  const mounts = volumeMounts.map(({ name, mountPath, subPathExpr, readOnly }) => {
    const path = join(folder, name);
    const mode = spec.volumes.find((volume) => volume.name === name).secret?.defaultMode;
    if (mode) writeFileSync(path, Buffer.from(secret.data[expand(subPathExpr)], 'base64'));
    else mkdirSync(path, { recursive: true });
    chownSync(path, 0, fsGroup);
    chmodSync(path, mode ?? 0o2777);
    return `--volume=${path}:${mountPath}${readOnly ? ':ro' : ''}`;
  });
  return runContainer([
    `--hostname=${spec.hostname}`,
    `--user=${runAsUser}:${runAsGroup}`,
    `--read-only=${securityContext.readOnlyRootFilesystem}`,
    '--read-only-tmpfs=false',
    ...(securityContext.allowPrivilegeEscalation ? [] : ['--security-opt=no-new-privileges']),
    ...securityContext.capabilities.drop.map((capability) => `--cap-drop=${capability}`),
    ...env.map(({ name, value = '$(POD_NAME)' }) => `--env=${name}=${expand(value)}`),
    ...mounts,
    image,
  ]);
}
