// Finds the browsers that tests/browser drives.
import { existsSync } from 'node:fs';
import { findOnPath, progress, run } from './process.mjs';

const BROWSERS = [
  {
    variable: 'TENSORLANE_CHROMIUM',
    debianPackages: ['chromium'],
    commands: ['chromium', 'chromium-browser', 'google-chrome'],
    macPath: '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  },
  {
    variable: 'TENSORLANE_FIREFOX',
    debianPackages: ['firefox-esr'],
    commands: ['firefox-esr', 'firefox'],
    macPath: '/Applications/Firefox.app/Contents/MacOS/firefox',
  },
  {
    variable: 'TENSORLANE_WEBKIT',
    // It has no headless mode, so it runs on a virtual screen.
    debianPackages: ['webkit2gtk-driver', 'xvfb', 'xauth'],
    commands: ['WebKitWebDriver'],
  },
].filter(({ macPath }) => macPath ?? process.platform === 'linux');

/** @param {(typeof BROWSERS)[number]} browser */
const locate = ({ variable, commands, macPath }) =>
  process.env[variable] ?? [...commands.map(findOnPath), macPath].find((path) => path && existsSync(path));

const absentBrowsers = () => BROWSERS.filter((browser) => !locate(browser));

/** Installs the browsers that are missing, where that is possible without asking: as root on Debian. */
export async function installBrowsers() {
  const packages = absentBrowsers().flatMap((browser) => browser.debianPackages);
  if (packages.length === 0 || process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return;
  progress(`Installing ${packages.join(', ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...packages], { env });
}

/** @returns {{ env: NodeJS.ProcessEnv, advice: string[] }} where each browser is, and how to get the others */
export function findBrowsers() {
  return {
    env: Object.fromEntries(BROWSERS.map((browser) => [browser.variable, locate(browser)])),
    advice: absentBrowsers().map(
      ({ commands, variable }) => `install ${commands.join(' or ')}, or set ${variable} to its path`,
    ),
  };
}
