// The web applications of the unseen tasks.
import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import type { Program, Stage } from '../stage.ts';
import { amountOf, cityOf, nameOf, range, sql } from './materials.ts';

/** Debian's, which sees Debian's packages whatever else is on the PATH. */
const PYTHON = '/usr/bin/python3';

const STATES = ['new', 'paid', 'shipped', 'cancelled'];
export const ORDERS = range(140).map((id) =>
  [nameOf(id), cityOf(id), STATES[id % 4], amountOf(id), `2025-03-${10 + (id % 19)}`, Number(id % 3 === 0)].join('|'),
);
const ORDER_COLUMNS = 'customer, city, state, total, due, express';
export const savedOrders = (stage: Stage): string[] =>
  sql(stage, `SELECT ${ORDER_COLUMNS} FROM shop_order ORDER BY id`).split('\n');

/** Django's administration of a table of orders. Every request is the administrator's. */
export function djangoAdmin(stage: Stage): Promise<Program> {
  const files = {
    settings: `SECRET_KEY = '${randomUUID()}'
DEBUG = True
ROOT_URLCONF = 'shop.urls'
STATIC_URL = '/static/'
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'shop.db'}}
INSTALLED_APPS = ['shop'] + ['django.contrib.' + name for name in 'admin auth contenttypes sessions messages staticfiles'.split()]
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.contrib.auth.middleware.AuthenticationMiddleware', 'django.contrib.messages.middleware.MessageMiddleware', 'shop.urls.sign_in']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': ['django.template.context_processors.request', 'django.contrib.auth.context_processors.auth', 'django.contrib.messages.context_processors.messages']}}]`,
    models: `from django.db import models
class Order(models.Model):
    customer = models.CharField(max_length=80)
    city = models.CharField(max_length=80, choices=[(name, name) for name in ${JSON.stringify(range(7).map(cityOf).sort())}])
    state = models.CharField(max_length=20, default='new', choices=[(name, name) for name in ${JSON.stringify(STATES)}])
    total = models.IntegerField()
    due = models.DateField()
    express = models.BooleanField(default=False)
    def __str__(self): return self.customer`,
    urls: `from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import path
from .models import Order
admin.site.register(Order, list_display='${ORDER_COLUMNS}'.split(', '), list_filter=['state', 'city'], search_fields=['customer'])
urlpatterns = [path('admin/', admin.site.urls)]
def sign_in(respond):
    def handle(request):
        request.user = User.objects.get_or_create(username='ada', is_staff=True, is_superuser=True)[0]
        return respond(request)
    return handle`,
    __init__: '',
  };
  for (const [name, source] of Object.entries(files)) stage.write(`shop/${name}.py`, source);
  const django = (...args: string[]): string[] => ['-m', 'django', ...args, '--settings=shop.settings'];
  stage.run(PYTHON, ...django('migrate', '--run-syncdb'));
  const rows = ORDERS.map((order) => `('${order.replaceAll('|', "','")}')`);
  sql(stage, `INSERT INTO shop_order (${ORDER_COLUMNS}) VALUES ${rows.join()}`);
  return stage.site((port) => [PYTHON, ...django('runserver', '--noreload', `127.0.0.1:${port}`)], 'admin/', 'Django');
}

export interface Bookmark {
  readonly title: string;
  readonly tags: string;
  readonly isPrivate: boolean;
}

/** A Shaarli that needs no login, and fetches nothing. */
export function shaarli(stage: Stage, bookmarks: readonly Bookmark[]): Promise<Program> {
  cpSync('/usr/share/shaarli', stage.path('site'), { recursive: true, filter: (path) => !path.endsWith('/cache') });
  // Debian's copy names the system's folders.
  const sources = ['site/autoload.php', 'site/index.php', 'site/init.php', 'site/application/config/ConfigManager.php'];
  for (const file of sources)
    stage.write(file, stage.read(file).replaceAll(/\/(usr\/share|var\/lib|var\/cache)\/shaarli/g, stage.path('site')));
  for (const folder of ['cache', 'pagecache', 'tmp', 'sessions']) stage.write(`site/${folder}/.keep`);
  const config = {
    credentials: { login: 'ada', salt: randomUUID(), hash: randomUUID() },
    general: { title: 'Bookmarks', timezone: 'UTC', enable_async_metadata: false },
    security: { open_shaarli: true },
    updates: { check_updates: false },
    thumbnails: { mode: 'none' },
  };
  stage.write('site/data/config.json.php', `<?php /*\n${JSON.stringify(config)}\n*/ ?>`);
  stage.write('bookmarks.json', JSON.stringify(bookmarks));
  stage.run(
    'php',
    '-r',
    `require 'site/autoload.php'; require 'site/application/Utils.php'; require 'site/application/bookmark/LinkUtils.php';
$all = new Shaarli\\Bookmark\\BookmarkArray();
foreach (json_decode(file_get_contents('bookmarks.json')) as $id => $given) {
  $one = (new Shaarli\\Bookmark\\Bookmark())->setId($id)->setTitle($given->title)->setTagsString($given->tags)->setPrivate($given->isPrivate);
  $one->validate();
  $all[$id] = $one;
}
file_put_contents('site/data/datastore.php', '<?php /* ' . base64_encode(gzdeflate(serialize($all))) . ' */ ?>');`,
  );
  const sessions = `session.save_path=${stage.path('site/sessions')}`;
  return stage.site((port) => ['php', '-d', sessions, '-S', `127.0.0.1:${port}`, '-t', 'site'], '', 'Bookmarks');
}

export function savedBookmarks(stage: Stage): Bookmark[] {
  const stored = inflateRawSync(Buffer.from(stage.read('site/data/datastore.php').split(' ')[2], 'base64')).toString();
  const fields = /title";s:\d+:"(.*?)";.*?tags";a:\d+:\{(.*?)\}.*?private";b:(\d)/gs;
  return Array.from(stored.matchAll(fields), ([, title, tags, isPrivate]) => ({
    title,
    tags: (tags.match(/(?<=")\w+(?=")/g) ?? []).sort().join(' '),
    isPrivate: isPrivate === '1',
  }));
}

export interface Notebook {
  readonly cells: { readonly source: string[]; readonly outputs: unknown[] }[];
}

export function jupyter(stage: Stage, sources: string[]): Promise<Program> {
  const cells = sources.map((source) => ({
    cell_type: 'code',
    execution_count: null,
    metadata: {},
    outputs: [],
    source: [source],
  }));
  const metadata = { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } };
  stage.write('Notebooks/loan.ipynb', JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 2 }));
  const token = randomUUID();
  const flags = ['--no-browser', '--allow-root', '--ip=127.0.0.1', '--NotebookApp.terminals_enabled=False'];
  return stage.site(
    (port) => [PYTHON, '-m', 'notebook', ...flags, `--port=${port}`, `--NotebookApp.token=${token}`, 'Notebooks'],
    `notebooks/loan.ipynb?token=${token}`,
    'loan',
  );
}
