import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { beforeAll, expect, onTestFinished } from 'vitest';
import { howToGet } from '../../scripts/setup/conda.mjs';
import { scratchFolder } from '../desktops/fixtures.ts';
import { testWith } from '../desktops/optional-program.ts';
import { until } from '../desktops/processes.ts';
import { connectTo } from '../desktops/watched.ts';
import { launchBrowser } from '../live-view/browser.ts';
import { CLUSTER_PATH, NAMESPACE, startCluster } from './cluster.ts';
import { buildImage, IMAGE, podman, runContainer, runPod } from './podman.ts';

const MINUTE = 60_000;
const PAGE = '/data/home/invoice.html';
const testOnCluster = testWith('kube-apiserver', howToGet('kube-apiserver'), CLUSTER_PATH);
const testInContainer = testWith('podman', 'Install podman, runc and mmdebstrap.');

beforeAll(buildImage, 30 * MINUTE);

async function reach(container) {
  const origin = `http://127.0.0.1:${await container.forward(3000)}`;
  await until('the desktop to be ready', async () => (await fetch(`${origin}/health`)).ok, MINUTE);
  return { origin, token: new URL(container.exec('da-mcp', 'token')).pathname.slice(1) };
}

async function openLiveView(container) {
  const address = Object.assign(new URL(container.exec('da-mcp', 'watch')), { hostname: '127.0.0.1' });
  address.port = await container.forward(3001);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address.href);
  return page;
}

async function openInvoices(agent) {
  await agent.call('da_launch', { argv: ['chromium', PAGE] });
  await agent.call('da_wait_for_window', { title: 'Invoices', timeoutMs: 100_000 });
  await agent.outlineWith('Password');
}

testOnCluster(
  'a restricted cluster admits the chart, whose pod does a task with a takeover and a file each way',
  { timeout: 15 * MINUTE },
  async () => {
    const cluster = await startCluster();
    const install = (...values) =>
      cluster.helm(
        'upgrade',
        '--install',
        'desk',
        'deploy/chart',
        ...[`image.repository=${IMAGE}`, ...values].map((value) => `--set=${value}`),
      );
    install('desktops=2', 'tlsSecret=tls', 'liveView.exposed=true', 'networkPolicy.from=null');
    expect(cluster.get('networkpolicy', 'desk').spec.ingress).toBeUndefined();
    cluster.createPod(cluster.get('statefulset', 'desk'), 1);
    const before = cluster.get('secret', 'desk-tokens').data;
    install('desktops=3');
    const secret = cluster.get('secret', 'desk-tokens');
    expect(secret.data).toMatchObject(before);
    expect(new Set(Object.values(secret.data)).size).toBe(3);

    const desktops = cluster.get('statefulset', 'desk');
    const pod = cluster.createPod(desktops, 0);
    desktops.spec.template.spec.securityContext.runAsUser = 0;
    expect(() => cluster.createPod(desktops, 2)).toThrow(/violates PodSecurity "restricted/);

    const volumes = scratchFolder();
    const container = runPod(pod, secret, volumes);
    const server = await reach(container);
    expect(server.token).toBe(atob(secret.data['desk-0']));
    expect(() => container.exec('touch', '/home/agent/file')).toThrow(/Read-only/);
    const files = `${server.origin}/${server.token}/files`;
    expect(
      (await fetch(`${files}/invoice.html`, { method: 'PUT', body: readFileSync('test/deploy/invoice.html') })).status,
    ).toBe(201);
    const statusFor = async (host) =>
      (await once(http.get(`${files}/invoice.html`, { headers: { host }, agent: false }), 'response'))[0].resume()
        .statusCode;
    expect([await statusFor(`desk-0.desk.${NAMESPACE}.svc:3000`), await statusFor('desk-1.desk:3000')]).toEqual([
      200, 403,
    ]);

    const agent = await connectTo(server);
    await openInvoices(agent);
    const page = await openLiveView(container);
    const help = agent.call('da_ask_for_help', { reason: 'Please sign in to the invoices', timeoutMs: 100_000 });
    await page.getByText('Please sign in').first().waitFor();
    await page.getByRole('button', { name: 'Take over' }).click();
    await page.getByRole('button', { name: 'Hand back' }).waitFor();
    await page.keyboard.type('Sésame 開\n');
    await page.getByRole('button', { name: 'Hand back' }).click();
    expect((await help).data).toEqual({ outcome: 'handed back' });
    await agent.outlineWith('Customer');
    await agent.call('da_element', { action: 'set', name: 'Customer', value: 'Müller & Söhne' });
    await agent.call('da_click_text', { text: 'Export' });
    await expect
      .poll(async () => (await fetch(`${files}/Downloads/invoice.csv`)).text(), { timeout: MINUTE })
      .toBe('customer,Müller & Söhne');
    expect(await (await fetch(`${server.origin}/metrics`)).text()).toContain('da_mcp_desktop_up 1');
    await page.screenshot({ path: 'build/deploy/live-view.png' });

    // After a kill, the browser finds the lock of a profile that another machine seems to be using.
    podman('kill', container.name);
    const restarted = runPod({ ...pod, spec: { ...pod.spec, hostname: 'elsewhere' } }, secret, volumes);
    await openInvoices(await connectTo(await reach(restarted)));
    podman('stop', '--time=35', restarted.name);
    expect(podman('inspect', '--format={{.State.ExitCode}}', restarted.name)).toBe('143');
  },
);

testInContainer("the guide's two commands give a watched desktop with a browser", { timeout: 5 * MINUTE }, async () => {
  const container = runContainer(['--read-only', '--tmpfs=/tmp', '--shm-size=512m', IMAGE, '--allow-plain-http']);
  const server = await reach(container);
  await fetch(`${server.origin}/${server.token}/files/${PAGE}`, {
    method: 'PUT',
    body: readFileSync('test/deploy/invoice.html'),
  });
  await openInvoices(await connectTo(server));
  await (await openLiveView(container)).getByText('da_launch').waitFor();
  expect(container.exec('id', '-u')).toBe('10001');
});
