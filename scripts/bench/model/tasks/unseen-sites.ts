// The web applications of the unseen tasks.
import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import type { Program, Stage } from '../stage.ts';
import { cityOf, nameOf, range, sql } from './materials.ts';

export interface Issue {
  readonly subject: string;
  readonly tracker: string;
  readonly status: string;
  readonly priority: string;
  readonly assignee: string;
  readonly due: string;
}

const FAULTS = [
  'Wrong prices',
  'Slow search',
  'Missing map',
  'Broken export',
  'Late mail',
  'Old logo',
  'No receipts',
  'Lost basket',
  'Blank page',
];
export const ISSUES: Issue[] = range(63).map((id) => ({
  subject: `${FAULTS[id % 9]} in ${cityOf(id)}`,
  tracker: ['Bug', 'Feature', 'Bug'][id % 3],
  status: ['New', 'In Progress', 'New', 'Closed', 'New'][id % 5],
  priority: ['Normal', 'High', 'Low', 'Normal', 'High', 'Normal', 'Low'][id % 7],
  assignee: nameOf(1 + (id % 4)),
  due: '',
}));

/** A Redmine with one project and those issues. Every request is the administrator's. */
export function redmine(stage: Stage): Promise<Program> {
  // The links in Debian's copy lead to the system's own instance.
  const filter = (path: string): boolean => !/\/(instances|database\.yml|Gemfile\.lock)$/.test(path);
  cpSync('/usr/share/redmine', stage.path('site'), { recursive: true, filter });
  stage.write('site/Gemfile', stage.read('site/Gemfile').replace('/usr/share/redmine', stage.path('site')));
  stage.write('site/Gemfile.local', "gem 'webrick'");
  stage.write(
    'site/instances/default/config/database.yml',
    `production:\n  adapter: sqlite3\n  timeout: 5000\n  database: ${stage.path('redmine.db')}\n`,
  );
  stage.write(
    'site/config/additional_environment.rb',
    `config.secret_key_base = '${randomUUID()}'
config.public_file_server.enabled = true
config.to_prepare { ApplicationController.prepend(Module.new { def find_current_user = User.find(1) }) }`,
  );
  stage.write('issues.json', JSON.stringify(ISSUES));
  stage.write(
    'fill.rb',
    `require './site/config/environment'
ActiveRecord::MigrationContext.new('site/db/migrate', ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load('en')
Setting.notified_events = []
User.current = User.find(1)
User.current.update_columns(must_change_passwd: false)
project = Project.create!(name: 'Web shop', identifier: 'shop')
users = ${JSON.stringify(range(4).map(nameOf))}.to_h do |name|
  first, last = name.split
  user = User.create!(login: first, firstname: first, lastname: last, mail: "#{first}@example.org")
  Member.create!(project: project, principal: user, roles: [Role.givable.first])
  [name, user]
end
JSON.parse(File.read('issues.json')).each do |given|
  Issue.create!(project: project, author: User.current, subject: given['subject'], assigned_to: users[given['assignee']],
    tracker: Tracker.find_by(name: given['tracker']), priority: IssuePriority.find_by(name: given['priority']))
    .update_columns(status_id: IssueStatus.find_by(name: given['status']).id)
end`,
  );
  stage.run('ruby', 'fill.rb');
  const server = (port: number): string =>
    `Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ${port})`;
  return stage.site(
    (port) => ['ruby', '-r./site/config/environment', '-e', server(port)],
    'projects/shop/issues',
    'Redmine',
  );
}

export function savedIssues(stage: Stage): Issue[] {
  const query = `SELECT subject, t.name, s.name, p.name, firstname || ' ' || lastname, due_date FROM issues
JOIN trackers t ON t.id = tracker_id JOIN issue_statuses s ON s.id = status_id JOIN enumerations p ON p.id = priority_id
LEFT JOIN users u ON u.id = assigned_to_id ORDER BY issues.id`;
  return sql(stage, query, 'redmine.db')
    .split('\n')
    .map((row) => {
      const [subject, tracker, status, priority, assignee, due] = row.split('|');
      return { subject, tracker, status, priority, assignee, due };
    });
}

export type Revision = readonly [author: string, text: string];

/** A MediaWiki that anyone may edit, with the history of each page. */
export function mediaWiki(stage: Stage, pages: Record<string, Revision[]>): Promise<Program> {
  const root = '/usr/share/mediawiki';
  const settings = `MW_CONFIG_FILE=${stage.path('wiki/LocalSettings.php')}`;
  const maintain = (script: string, ...args: string[]): string =>
    stage.run('env', settings, 'php', `${root}/maintenance/${script}.php`, ...args);
  stage.write('wiki/.keep');
  const folders = ['--dbpath', '--confpath'].map((flag) => `${flag}=${stage.path('wiki')}`);
  maintain(
    'install',
    '--dbtype=sqlite',
    '--dbname=wiki',
    '--scriptpath=',
    '--skins=Vector',
    `--pass=${randomUUID()}`,
    ...folders,
    'Museum',
    'Ada',
  );
  stage.write(
    'wiki/LocalSettings.php',
    `${stage.read('wiki/LocalSettings.php')}
$wgServer = WebRequest::detectServer();
$wgGroupPermissions['*']['move'] = true;
$wgPingback = $wgEnableEmail = $wgUsePathInfo = false;
$wgCacheDirectory = __DIR__;`,
  );
  const dump = Object.entries(pages).map(([title, revisions]) => {
    const history = revisions.map(
      ([author, text], day) =>
        `<revision><timestamp>2024-05-${10 + day}T09:00:00Z</timestamp><contributor><username>${author}</username></contributor><text>${text}</text></revision>`,
    );
    return `<page><title>${title}</title><ns>0</ns>${history.join('')}</page>`;
  });
  maintain(
    'importDump',
    stage.write(
      'pages.xml',
      `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">${dump.join('')}</mediawiki>`,
    ),
  );
  return stage.site(
    (port) => ['env', settings, 'php', '-S', `127.0.0.1:${port}`, '-t', root],
    'index.php?title=Special:AllPages',
    'Museum',
  );
}

/** The newest text of each article. */
export function savedPages(stage: Stage): Record<string, string> {
  const query = `SELECT json_group_object(replace(page_title, '_', ' '), CAST(old_text AS text)) FROM page
JOIN slots ON slot_revision_id = page_latest JOIN content ON content_id = slot_content_id JOIN text ON 'tt:' || old_id = CAST(content_address AS text)
WHERE page_namespace = 0 AND page_title != 'Main_Page'`;
  return JSON.parse(sql(stage, query, 'wiki/wiki.sqlite')) as Record<string, string>;
}

/** A Syncthing that neither looks for its other devices nor listens for them. Each folder is shared with some of them. */
export function syncthing(stage: Stage, folders: Record<string, string[]>): Promise<Program> {
  const names = ['Desktop', ...new Set(Object.values(folders).flat())];
  const ids = names.map((name) => {
    stage.run('syncthing', 'generate', `--home=sync/${name}`, '--no-default-folder', '--skip-port-probing');
    return stage.run('syncthing', `--home=sync/${name}`, '--device-id');
  });
  const devices = names.map(
    (name, index) => `<device id="${ids[index]}" name="${name}"><address>dynamic</address></device>`,
  );
  const shares = Object.entries(folders).map(([label, others]) => {
    stage.write(`${label}/.stfolder/.keep`);
    const members = ['Desktop', ...others].map((name) => `<device id="${ids[names.indexOf(name)]}"/>`);
    return `<folder id="${label.toLowerCase()}" label="${label}" path="${stage.path(label)}" type="sendreceive" rescanIntervalS="3600" fsWatcherEnabled="true">${members.join('')}</folder>`;
  });
  const off =
    'globalAnnounceEnabled localAnnounceEnabled relaysEnabled natEnabled crashReportingEnabled startBrowser'.split(' ');
  const options = `${off.map((name) => `<${name}>false</${name}>`).join('')}<listenAddress></listenAddress><urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH>`;
  stage.write(
    'sync/Desktop/config.xml',
    `<configuration version="36">${shares.join('')}${devices.join('')}<gui enabled="true"/><options>${options}</options></configuration>`,
  );
  return stage.site(
    (port) => ['syncthing', 'serve', '--home=sync/Desktop', '--no-restart', `--gui-address=127.0.0.1:${port}`],
    '',
    'Desktop',
  );
}
